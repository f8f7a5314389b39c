"""Boxes with classes: the detector's labels and its output."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seascaffold.datasets.versioned import read_json, write_json

IGNORED = -1
"""The class of a crowd, or of an obstacle without a label: neither an object nor background."""


@dataclass(frozen=True, eq=False)
class FrameBoxes:
    """`boxes` (boxes, 4) are in the frame's own pixels, and `classes` (boxes,) index the class names.

    A user has `checked` a frame's labels thoroughly. `scores` (boxes,) exist where a detector drew the boxes.
    """

    boxes: np.ndarray
    classes: np.ndarray
    checked: bool = False
    scores: np.ndarray | None = None


def write_boxes(path: Path, classes: list[str], frames: Mapping[str, FrameBoxes]) -> None:
    entries = {
        name: {
            "boxes": frame.boxes.astype(float).round(2).tolist(),
            "classes": frame.classes.tolist(),
            "checked": frame.checked,
            "scores": None if frame.scores is None else frame.scores.astype(float).round(4).tolist(),
        }
        for name, frame in frames.items()
    }
    write_json(path, {"classes": classes, "frames": entries})


def read_boxes(path: Path) -> tuple[list[str], dict[str, FrameBoxes]]:
    """The class names, and the labelled frames."""
    stored = read_json(path)
    return stored["classes"], {
        name: FrameBoxes(
            np.array(entry["boxes"], float).reshape(-1, 4),
            np.array(entry["classes"], int),
            entry["checked"],
            None if entry["scores"] is None else np.array(entry["scores"], float),
        )
        for name, entry in stored["frames"].items()
    }
