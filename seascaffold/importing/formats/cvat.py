"""CVAT 1.1, for images and for video."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from seascaffold.datasets.recordings.recording import numbered
from seascaffold.errors import InputError
from seascaffold.importing.formats.sheets import (
    Export,
    Kind,
    Shape,
    Sheet,
    ellipse_box,
    points_of,
    stated_size,
    turned_box,
)

_POINT_LISTS: dict[str, Kind] = {"polyline": "line", "polygon": "area", "points": "points"}


def read_cvat(file: Path, root: Element) -> Export:
    offered = [name.text or "" for name in root.iterfind("meta//label/name")]
    sheets = _images(file, root, offered) if root.find("track") is None else _keyframes(file, root)
    return Export(file, sheets, offered=offered)


def _images(file: Path, root: Element, offered: list[str]) -> list[Sheet]:
    # The detector's own file has not been through CVAT, which notes when it dumped a task.
    sources = {shape.get("source") for shape in root.iterfind("image/*")}
    proposed = sources == {"auto"} and root.find("meta/dumped") is None and "water_edge" not in offered
    return [
        Sheet(
            file,
            [_in_video(root, image.attrib["name"])],
            [shape for part in image if (shape := _shape(part, part.get("label", "")))],
            stated_size(image.get("width"), image.get("height")),
            proposed=proposed,
            tags=[tag.get("label", "") for tag in image.iterfind("tag")],
        )
        for image in root.iterfind("image")
    ]


def _keyframes(file: Path, root: Element) -> list[Sheet]:
    """Only frames that someone drew on. Between them, a track is a guess that no boat in a swell follows."""
    if root.findtext("meta//mode") == "annotation" or len(root.findall("meta/project/tasks/task")) > 1:
        raise InputError(f"{file} numbers the frames of no one video. Export it as `CVAT for images`.")
    tracks = [(track, sorted(track.iterfind("*[@frame]"), key=_frame)) for track in root.iterfind("track")]
    drawn = [part for _, parts in tracks for part in parts if part.get("keyframe", "1") == "1"]
    keyframes = np.unique([_frame(part) for part in drawn if part.get("outside") != "1"])
    shapes = defaultdict(list)
    for track, parts in tracks:
        for part, following in zip(parts, [*parts[1:], None], strict=False):
            start, stop = _frame(part), _frame(part) + 1 if following is None else _frame(following)
            for frame in keyframes[slice(*np.searchsorted(keyframes, [start, stop]))]:
                if shape := _between(
                    part, following, (frame - start) / (stop - start), track.get("label", "")
                ):
                    shapes[frame].append(shape)
    size = stated_size(*(root.findtext(f"meta//original_size/{side}") for side in ("width", "height")))
    return [Sheet(file, [_in_video(root, numbered(frame))], shapes[frame], size) for frame in keyframes]


def _between(part: Element, following: Element | None, share: float, label: str) -> Shape | None:
    """CVAT writes every frame of a track, but other tools write only its keyframes."""
    shape = _shape(part, label)
    later = _shape(following, label) if share and following is not None else None
    if shape and later and shape.points.shape == later.points.shape:
        return replace(shape, points=shape.points + share * (later.points - shape.points))
    return shape


def _frame(part: Element) -> int:
    return int(part.attrib["frame"])


def _in_video(root: Element, name: str) -> str:
    """A video's name stands before its frames' like a folder, and so tells the voyage."""
    video = root.findtext("meta/source") or root.findtext("meta/task/source")
    return f"{Path(video).stem}/{name}" if video and name.startswith("frame_") else name


def _shape(part: Element, label: str) -> Shape | None:
    def values(*names: str) -> list[float]:
        return [float(part.attrib[name]) for name in names]

    if part.get("outside") == "1" or part.tag in ("tag", "attribute"):
        return None
    degrees = float(part.get("rotation", 0))
    if part.tag == "box":
        return Shape("box", label, turned_box(values("xtl", "ytl"), values("xbr", "ybr"), degrees))
    if part.tag == "ellipse":
        return Shape("box", label, ellipse_box(values("cx", "cy"), values("rx", "ry"), degrees))
    if part.tag == "cuboid":
        corners = [values(f"x{name[1:]}", name) for name in part.attrib if name[0] == "y"]
        return Shape("box", label, points_of(corners))
    if part.tag == "mask":
        return Shape("area", label, points_of(values("left", "top", "width", "height")).cumsum(axis=0))
    # A skeleton's points are its children's.
    lists = [each.get("points", "") for each in (part, *part) if each.get("outside") != "1"]
    words = " ".join(lists).replace(";", " ").replace(",", " ").split()
    if not words and part.tag == "skeleton":
        return None
    return Shape(_POINT_LISTS.get(part.tag, "points"), label, points_of(words))
