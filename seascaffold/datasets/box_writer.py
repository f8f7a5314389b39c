"""Boxes and water edges in the formats of annotation tools."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from zipfile import ZipFile

import numpy as np

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.coco import PROPOSALS_MARK
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.layouts.pictures import composed

WATER_EDGE = "water_edge"


def write_coco(
    path: Path, classes: list[str], frames: Mapping[str, FrameBoxes], index: Mapping[str, FrameInfo]
) -> None:
    """If any frame has scores, the file is marked as a detector's. An ignored box becomes a crowd."""
    images = []
    annotations: list[dict[str, Any]] = []
    for image_id, (name, frame) in enumerate(frames.items(), 1):
        (width, height), file_name = index[name].size, _file_name(name, index[name].image)
        images.append({"id": image_id, "file_name": file_name, "width": width, "height": height})
        for number in range(len(frame.boxes)):
            annotations.append({"id": len(annotations) + 1, "image_id": image_id} | _coco_box(frame, number))
    proposed = any(frame.scores is not None for frame in frames.values())
    document = {
        "info": {PROPOSALS_MARK: 1} if proposed else {},
        "licenses": [],
        "categories": [{"id": number, "name": name} for number, name in enumerate(classes, 1)],
        "images": images,
        "annotations": annotations,
    }
    _write(path, json.dumps(document, allow_nan=False).encode())


def _coco_box(frame: FrameBoxes, number: int) -> dict[str, Any]:
    x0, y0, x1, y1 = frame.boxes[number].astype(float).round(2).tolist()
    crowd = frame.classes[number] == IGNORED
    box = {
        "category_id": 1 if crowd else int(frame.classes[number]) + 1,
        "bbox": [x0, y0, round(x1 - x0, 2), round(y1 - y0, 2)],
        "area": round((x1 - x0) * (y1 - y0), 2),
        "iscrowd": int(crowd),
        "segmentation": [],  # CVAT insists on the key
    }
    return box if frame.scores is None else box | {"score": round(float(frame.scores[number]), 4)}


def write_cvat(
    path: Path,
    classes: list[str],
    frames: Mapping[str, FrameBoxes],
    index: Mapping[str, FrameInfo],
    water_edges: Mapping[str, list[np.ndarray]] | None = None,
) -> None:
    """CVAT for images 1.1, which has no place for scores or ignored boxes."""
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    task = SubElement(SubElement(root, "meta"), "task")
    SubElement(task, "size").text = str(len(frames))
    SubElement(task, "mode").text = "annotation"
    labels = SubElement(task, "labels")
    for label in classes if water_edges is None else [*classes, WATER_EDGE]:
        SubElement(SubElement(labels, "label"), "name").text = label
    # An image's id is its place in the lexical order of the task's files.
    files = sorted((_file_name(name, index[name].image), name) for name in frames)
    for number, (file_name, name) in enumerate(files):
        frame, (width, height) = frames[name], map(str, index[name].size)
        image = SubElement(root, "image", id=str(number), name=file_name, width=width, height=height)
        source = "manual" if frame.scores is None else "auto"
        for box, label_number in zip(frame.boxes, frame.classes, strict=True):
            if label_number != IGNORED:
                corners = dict(zip(("xtl", "ytl", "xbr", "ybr"), map("{:.2f}".format, box), strict=True))
                _add_shape(image, "box", corners, classes[label_number], source)
        for edge in (water_edges or {}).get(name, []):
            points = ";".join(f"{x:.2f},{y:.2f}" for x, y in edge)
            _add_shape(image, "polyline", {"points": points}, WATER_EDGE, "manual")
    indent(root)
    _write(path, tostring(root, "utf-8", xml_declaration=True))


def _add_shape(image: Element, kind: str, geometry: dict[str, str], label: str, source: str) -> None:
    SubElement(image, kind, geometry, label=label, source=source, occluded="0", z_order="0")


def write_cvat_task(
    folder: Path,
    classes: list[str],
    frames: Mapping[str, FrameBoxes],
    index: Mapping[str, FrameInfo],
    water_edges: Mapping[str, list[np.ndarray]],
) -> None:
    """What CVAT asks for when a task is made: its labels, its images and its annotations."""
    kinds = dict.fromkeys(classes, "rectangle") | {WATER_EDGE: "polyline"}
    labels = [{"name": name, "type": kind, "attributes": []} for name, kind in kinds.items()]
    _write(folder / "labels.json", json.dumps(labels, indent=2).encode())
    with ZipFile(folder / "images.zip", "w", strict_timestamps=False) as archive:
        for name in frames:
            archive.write(index[name].image, _file_name(name, index[name].image))
    write_cvat(folder / "annotations.xml", classes, frames, index, water_edges)


def _file_name(name: str, image: Path) -> str:
    """The image's path from the folder with which the frame's name starts: VOYAGE/frames/NAME.jpg."""
    folders = name.split("/")[:-1]
    in_voyage = bool(folders) and composed(image.parent.name) != folders[-1]
    return "/".join(image.parts[-1 - len(folders) - in_voyage :])


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content + b"\n")
