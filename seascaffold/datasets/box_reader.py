"""From every source of labelled boxes to one set of labels for each frame."""

from collections.abc import Iterator, Mapping

import numpy as np

from seascaffold.datasets.annotation_reader import clean_boxes, read_entries
from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.checked import read_checked
from seascaffold.datasets.coco_reader import Drawn, read_coco_frames
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import BoxSources
from seascaffold.datasets.labels import label_key
from seascaffold.datasets.layouts.names import FrameNames
from seascaffold.errors import InputError

_BACKGROUND = -2


def collect_boxes(
    sources: BoxSources, index: Mapping[str, FrameInfo], classes: list[str], background: list[str]
) -> dict[str, FrameBoxes]:
    """The labelled frames of both splits, in the order of the index."""
    names = FrameNames([*index, *sources.unlisted])
    chosen = _choose(_read_all(sources, index, names), index)
    numbers = _class_numbers(classes, background)
    _refuse_unknown_labels(chosen, numbers)
    checked = read_checked(sources.checked, names, chosen) if sources.checked else set()

    frames = {}
    for name, info in index.items():
        if drawn := chosen.get(name):
            found = np.array([numbers[label_key(each.label)] for each in drawn.entry.obstacles], int)
            kept = found != _BACKGROUND
            frames[name] = FrameBoxes(
                clean_boxes(drawn.entry, info.size)[kept],
                found[kept],
                checked=name in checked and info.split == "train",
                scores=None if drawn.scores is None else np.array(drawn.scores, float)[kept],
            )
    return frames


def _read_all(
    sources: BoxSources, index: Mapping[str, FrameInfo], names: FrameNames
) -> Iterator[tuple[str, Drawn]]:
    for source in sources.annotations:
        entries = read_entries(source, index)
        if any(label_key(each.label) for entry in entries.values() for each in entry.obstacles):
            yield from ((name, Drawn(source.file, entry)) for name, entry in entries.items())
    for file in sources.coco:
        yield from read_coco_frames(file, index, names).items()


def _choose(candidates: Iterator[tuple[str, Drawn]], index: Mapping[str, FrameInfo]) -> dict[str, Drawn]:
    """A person's labels, or else, for a training frame, the last proposal."""
    by_people: dict[str, Drawn] = {}
    proposed: dict[str, Drawn] = {}
    for name, drawn in candidates:
        if drawn.scores is not None:
            if index[name].split == "train":
                proposed[name] = drawn
        elif (first := by_people.setdefault(name, drawn)) is not drawn:
            raise InputError(f"{name} is labelled in both {first.file} and {drawn.file}. Keep it in one.")
    return proposed | by_people


def _class_numbers(classes: list[str], background: list[str]) -> dict[str, int]:
    numbers = {label_key(None): IGNORED}
    for number, label in [*enumerate(classes), *((_BACKGROUND, label) for label in background)]:
        if numbers.setdefault(label_key(label), number) != number:
            raise InputError(
                f"{label!r} is blank, or twice in boxes.classes and boxes.background. Give each label once."
            )
    return numbers


def _refuse_unknown_labels(frames: Mapping[str, Drawn], numbers: Mapping[str, int]) -> None:
    unknown: dict[str, str] = {}
    for name, drawn in frames.items():
        for label in (obstacle.label for obstacle in drawn.entry.obstacles):
            if label_key(label) not in numbers:
                unknown.setdefault(label_key(label), f"  {label!r}, first on {name} in {drawn.file}")
    if unknown:
        raise InputError(
            "These labels are unknown. In params.yaml, add each to boxes.classes to detect it, "
            "or to boxes.background not to:\n" + "\n".join(unknown[key] for key in sorted(unknown))
        )
