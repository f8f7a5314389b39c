"""How one frame differs between two revisions."""

from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np

from seascaffold.datasets.images import size_of
from seascaffold.report.frame import InspectedFrame
from seascaffold.report.signals import Values


class Change(NamedTuple):
    """`pixels` (height, width) says how much of each pixel's label or prediction moved, from 0 to 1."""

    values: Values
    pixels: np.ndarray | None = None


def compare(frame: InspectedFrame, base: InspectedFrame | None) -> Change:
    """The last pseudo labels of each side are compared, but predictions only with the same model's.

    The shapes of a new frame are all changes.
    """
    shapes, earlier = _shapes(frame), _shapes(base) if base else {}
    counts = [_differing(shapes.get(kind, Counter()), earlier.get(kind, Counter())) for kind in shapes]
    values: Values = {"changed-shapes": max(counts)} if counts else {}
    if base is None:
        return Change(values)

    weights = [side.detector.weight for side in (frame, base) if side.detector]
    if len(known := [weight for weight in weights if weight is not None]) == 2:
        values["changed-weight"] = round(abs(known[0] - known[1]), 3)
    if frame.score and base.score and frame.score["prediction"] == base.score["prediction"]:
        added = [frame.score[kind] - base.score[kind] for kind in ("fp", "fn")]
        values["more-errors"] = sum(max(count, 0) for count in added)
        values["fewer-errors"] = sum(max(-count, 0) for count in added)
    pixels = _moved_pixels(frame, base)
    if pixels is not None:
        values["changed-pixels"] = float(f"{100 * pixels.mean():.3g}")
    return Change(values, pixels)


def _shapes(frame: InspectedFrame) -> dict[str, Counter[object]]:
    shapes: dict[str, Counter[object]] = {}
    if frame.annotation:
        drawn = [*frame.annotation.boxes, *frame.annotation.water_edges]
        shapes["segmenter"] = Counter(shape.round(1).tobytes() for shape in drawn)
    if frame.detector:
        labels, names = frame.detector.labels, dict(enumerate(frame.detector.class_names))
        shapes["detector"] = Counter(
            (box.round(1).tobytes(), names.get(number))
            for box, number in zip(labels.boxes, labels.classes, strict=True)
        )
    return shapes


def _differing(first: Counter[object], second: Counter[object]) -> int:
    return (first - second).total() + (second - first).total()


def _moved_pixels(frame: InspectedFrame, base: InspectedFrame) -> np.ndarray | None:
    pairs = [
        (now.certainty, then.certainty)
        for now, then in [(frame.partial, base.partial), (frame.labels, base.labels)]
        if now and then
    ]
    for model in [model for model in frame.predictions if model in base.predictions][-1:]:
        pairs.append((frame.predictions[model].probabilities, base.predictions[model].probabilities))
    if not pairs:
        return None
    moved = np.zeros(pairs[0][0].shape[1:], np.float32)
    for now, then in pairs:
        for planes in zip(now, then, strict=True) if not np.array_equal(now, then) else []:
            first, second = (cv2.resize(plane.astype(np.float32), size_of(moved)) for plane in planes)
            np.maximum(moved, cv2.absdiff(first, second), out=moved)
    return moved
