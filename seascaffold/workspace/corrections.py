"""`seascaffold inspect --cvat`: the worst frames and their labels, as a task to correct."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.annotation_reader import collect_annotations
from seascaffold.datasets.box_reader import collect_boxes
from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.cvat_writer import UNLABELLED, CvatTask, write_cvat_task
from seascaffold.datasets.description import describe_labels
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import read_inventory
from seascaffold.datasets.labels import label_key
from seascaffold.errors import InputError
from seascaffold.geometry.boxes import box_ious
from seascaffold.report.folders import is_free, make_ignored_folder
from seascaffold.report.signals import SUSPICIONS, worst_first
from seascaffold.report.suspicion import examine
from seascaffold.workspace.artifacts import Artifacts
from seascaffold.workspace.inspection import for_each_frame, select_frames

SAME_IOU = 0.5


def export_frames(folder: Path, patterns: Sequence[str], worst: int | None, by: str | None) -> list[str]:
    """Of the workspace in the working directory: the `worst` of the selected frames, or all of them."""
    if not is_free(folder):
        raise InputError(f"{folder} is not empty, and may hold corrections. Choose another folder.")
    if by and by not in SUSPICIONS:
        raise InputError(f"--by {by} is unknown. Choose from: {', '.join(SUSPICIONS)}.")
    artifacts = Artifacts()
    names = [name for name in select_frames(artifacts, patterns) if name in artifacts.index]
    if worst:
        values = for_each_frame(lambda name: examine(artifacts[name]).values, names, "Ranking")
        order = worst_first(values, {by: SUSPICIONS[by]} if by else SUSPICIONS)
        names = [names[number] for number, _ in order[:worst]]
    if not names:
        raise InputError("No frame of the data set is suspect in that way. Name the frames to export.")
    _write_tasks(folder, names, artifacts.index)
    make_ignored_folder(folder, "inspect --cvat")
    return names


def _write_tasks(folder: Path, names: list[str], index: Mapping[str, FrameInfo]) -> None:
    """From the data set's own files: the stages drop the labels that they do not use."""
    inventory = read_inventory(Path("data/inventory/boxes.json"))
    inventory.annotations = read_inventory(Path("data/inventory/annotations.json")).annotations
    classes = [name for name in describe_labels(inventory).class_names if label_key(name) != UNLABELLED]
    classes.append(UNLABELLED)
    labelled = collect_boxes(inventory.boxes, index, classes, background=[])
    annotations = collect_annotations(inventory.annotations, index)
    edges = {name: annotation.water_edges for name, annotation in annotations.items()}
    reviewed = annotations.keys() | {name for name, frame in labelled.items() if frame.scores is None}

    # Among frames with water edges, one whose edges nobody drew would come back as open water.
    boxes_only = labelled.keys() - annotations.keys() if annotations else set()
    tasks = {
        folder: ([name for name in names if name not in boxes_only], edges or None),
        folder / "boxes-only": ([name for name in names if name in boxes_only], None),
    }
    for place, (own, own_edges) in tasks.items():
        frames = {
            name: every_box(labelled.get(name), annotations.get(name), len(classes) - 1) for name in own
        }
        if frames:
            write_cvat_task(place, CvatTask(classes, frames, own_edges, reviewed), index)


def every_box(labelled: FrameBoxes | None, annotation: Annotation | None, no_class: int) -> FrameBoxes:
    """The detector's boxes, and those of the segmenter that are not among them."""
    if labelled is None or (annotation and labelled.scores is not None):
        labelled = FrameBoxes(np.empty((0, 4)), np.empty(0, int))
    drawn = annotation.boxes if annotation else np.empty((0, 4))
    others = drawn[box_ious(drawn, labelled.boxes).max(axis=1, initial=0) < SAME_IOU]
    classes = np.r_[
        np.where(labelled.classes == IGNORED, no_class, labelled.classes), [no_class] * len(others)
    ]
    return FrameBoxes(np.vstack([labelled.boxes, others]), classes.astype(int), scores=labelled.scores)
