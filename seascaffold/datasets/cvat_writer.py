"""Boxes and water edges as CVAT reads them."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from zipfile import ZipFile

import numpy as np

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.exports import exported_name, write_export
from seascaffold.datasets.index import FrameInfo

WATER_EDGE, REVIEWED, UNLABELLED = "water_edge", "reviewed", "unlabelled"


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
    write_export(folder / "labels.json", json.dumps(labels, indent=2).encode())
    with ZipFile(folder / "images.zip", "w", strict_timestamps=False) as archive:
        for name in task.frames:
            archive.write(index[name].image, exported_name(name, index[name].image))
    write_export(folder / "annotations.xml", _cvat_xml(task, index))


def write_cvat(
    path: Path, classes: list[str], frames: Mapping[str, FrameBoxes], index: Mapping[str, FrameInfo]
) -> None:
    write_export(path, _cvat_xml(CvatTask(classes, frames), index))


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
    files = sorted((exported_name(name, index[name].image), name) for name in task.frames)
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
