"""Boxes and water edges in the formats of annotation tools."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from zipfile import ZipFile

import numpy as np

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.coco import PROPOSALS_MARK
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.layouts.pictures import composed

WATER_EDGE, REVIEWED, UNLABELLED = "water_edge", "reviewed", "unlabelled"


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


@dataclass(frozen=True)
class CvatTask:
    """Without `water_edges`, it is for boxes alone. A `reviewed` frame stays so when its last shape goes."""

    classes: list[str]
    frames: Mapping[str, FrameBoxes]
    water_edges: Mapping[str, list[np.ndarray]] | None = None
    reviewed: Collection[str] = ()

    def labels(self) -> dict[str, str]:
        """Each with CVAT's name for its kind of shape."""
        edges = {} if self.water_edges is None else {WATER_EDGE: "polyline"}
        return dict.fromkeys(self.classes, "rectangle") | edges | ({REVIEWED: "tag"} if self.reviewed else {})


def write_cvat_task(folder: Path, task: CvatTask, index: Mapping[str, FrameInfo]) -> None:
    """What CVAT asks for when a task is made: its labels, its images and its annotations."""
    labels = [{"name": name, "type": kind, "attributes": []} for name, kind in task.labels().items()]
    _write(folder / "labels.json", json.dumps(labels, indent=2).encode())
    with ZipFile(folder / "images.zip", "w", strict_timestamps=False) as archive:
        for name in task.frames:
            archive.write(index[name].image, _file_name(name, index[name].image))
    _write(folder / "annotations.xml", _cvat_xml(task, index))


def write_cvat(
    path: Path, classes: list[str], frames: Mapping[str, FrameBoxes], index: Mapping[str, FrameInfo]
) -> None:
    _write(path, _cvat_xml(CvatTask(classes, frames), index))


def _cvat_xml(task: CvatTask, index: Mapping[str, FrameInfo]) -> bytes:
    """CVAT for images 1.1, which has no place for scores or ignored boxes."""
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    meta = SubElement(SubElement(root, "meta"), "task")
    SubElement(meta, "size").text = str(len(task.frames))
    SubElement(meta, "mode").text = "annotation"
    labels = SubElement(meta, "labels")
    for label in task.labels():
        SubElement(SubElement(labels, "label"), "name").text = label
    # An image's id is its place in the lexical order of the task's files.
    files = sorted((_file_name(name, index[name].image), name) for name in task.frames)
    for number, (file_name, name) in enumerate(files):
        width, height = map(str, index[name].size)
        image = SubElement(root, "image", id=str(number), name=file_name, width=width, height=height)
        _add_shapes(image, task, name)
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)


def _add_shapes(image: Element, task: CvatTask, name: str) -> None:
    frame, plain = task.frames[name], {"occluded": "0", "z_order": "0"}
    source = "manual" if frame.scores is None else "auto"
    for box, number in zip(frame.boxes, frame.classes, strict=True):
        if number != IGNORED:
            corners = {key: f"{at:.2f}" for key, at in zip(("xtl", "ytl", "xbr", "ybr"), box, strict=True)}
            SubElement(image, "box", corners | plain, label=task.classes[number], source=source)
    for edge in (task.water_edges or {}).get(name, []):
        points = ";".join(f"{x:.2f},{y:.2f}" for x, y in edge)
        SubElement(image, "polyline", plain, label=WATER_EDGE, source="manual", points=points)
    if name in task.reviewed:
        SubElement(image, "tag", label=REVIEWED, source="manual")


def _file_name(name: str, image: Path) -> str:
    """The image's path from the folder with which the frame's name starts: VOYAGE/frames/NAME.jpg."""
    folders = name.split("/")[:-1]
    in_voyage = bool(folders) and composed(image.parent.name) != folders[-1]
    return "/".join(image.parts[-1 - len(folders) - in_voyage :])


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content + b"\n")
