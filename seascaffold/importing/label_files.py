"""The files that hold a data set's labels."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from seascaffold.datasets.annotation_reader import Entry, Obstacle, clean_boxes
from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.coco import read_coco
from seascaffold.datasets.coco_writer import write_coco
from seascaffold.datasets.documents import parse_json
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.labels import label_key
from seascaffold.datasets.layouts.pictures import composed, stem_of
from seascaffold.datasets.picture_files import read_size
from seascaffold.importing.finder import FrameName
from seascaffold.importing.labels import Labels


def read_entries(file: Path, voyage: str) -> dict[FrameName, Labels]:
    entries = parse_json(file, dict[str, Entry]) if file.is_file() else {}
    return {FrameName(voyage, stem_of(key)): Labels(entry, True) for key, entry in entries.items()}


def write_entries(path: Path, entries: dict[str, Entry]) -> None:
    """One frame a line, so that a diff shows which have changed."""
    rows = (
        f"{json.dumps(key)}: {entry.model_dump_json(exclude_none=True)}" for key, entry in entries.items()
    )
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


def classes_of(frames: Iterable[Labels]) -> list[str]:
    return sorted(
        {str(each.label) for labels in frames for each in labels.entry.obstacles if label_key(each.label)}
    )


def read_boxed(file: Path) -> dict[FrameName, Labels]:
    if not file.is_file():
        return {}
    coco, obstacles = read_coco(file), defaultdict(list)
    for annotation, label in zip(coco.annotations, coco.labels(), strict=True):
        obstacles[annotation.image_id].append(Obstacle(box=annotation.corners(), label=label))
    names = (
        FrameName(composed(image.file_name.split("/")[0]), stem_of(image.file_name)) for image in coco.images
    )
    return {
        name: Labels(Entry(obstacles=obstacles[image.id]), False)
        for name, image in zip(names, coco.images, strict=True)
    }


def write_boxed(path: Path, frames: dict[FrameName, Labels], image_of: Callable[[FrameName], Path]) -> None:
    classes, boxes, index = classes_of(frames.values()) or ["boat"], {}, {}
    for name, labels in sorted(frames.items()):
        image = image_of(name)
        index[str(name)] = info = FrameInfo("train", read_size(image), image, "")
        numbers = [
            classes.index(str(each.label)) if each.label else IGNORED for each in labels.entry.obstacles
        ]
        scores = None if labels.scores is None else np.array(labels.scores)
        boxes[str(name)] = FrameBoxes(
            clean_boxes(labels.entry, info.size), np.array(numbers, int), scores=scores
        )
    write_coco(path, classes, boxes, index)
