"""`seascaffold pick`: frames worth checking for the reweight set."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.images import read_image
from seascaffold.datasets.index import read_index
from seascaffold.detection.worth_checking import describe, worth_checking
from seascaffold.errors import InputError
from seascaffold.progress import progress


def pick_frames(root: Path, count: int) -> list[str]:
    index, (classes, labels) = read_index(root / "data/frames.json"), read_boxes(root / "data/boxes.json")
    names = [name for name in labels if index[name].split == "train"]
    if not names:
        raise InputError("No training frame has boxes with classes. Add some: see docs/data.md.")
    described = {
        name: describe(read_image(root / index[name].image), labels[name], len(classes))
        for name in progress(names, "Looking")
    }
    return worth_checking(described, {name for name in names if labels[name].checked}, count)
