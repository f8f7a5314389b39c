"""What hints at a wrong label or prediction in one frame."""

from typing import NamedTuple

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE
from seascaffold.datasets.images import size_of
from seascaffold.evaluation.masks import crop, find_blobs
from seascaffold.geometry.boxes import box_areas
from seascaffold.report.frame import InspectedFrame, Mark
from seascaffold.report.signals import Values
from seascaffold.scaffolding.constraints import allowed_classes, find_regions, pixel_boxes
from seascaffold.scaffolding.labels import Labels

DECIDED_SHARE = 0.75
"""Of a pixel's certainty, that its first class must have."""
LEAST_FILL = 0.02
"""Of a box, with obstacle. A sailing boat fills little more."""
SURE = 0.8
MARGIN, LEAST_PIXELS = 4, 12
"""At the working size: how far an obstacle may spill past its box or edge, and the smallest that counts."""
MOST_MARKS = 20
SHOWN_SUSPICION = 0.5


class Suspicion(NamedTuple):
    values: Values
    marks: list[Mark]


def examine(frame: InspectedFrame) -> Suspicion:
    """A value for each of the signals that the frame's outputs allow."""
    values: Values = {}
    marks: list[Mark] = []
    if frame.labels:
        values["uncertain"] = 100 * undecided(frame.labels).mean()
    for key, (text, boxes, areas) in _disagreements(frame).items():
        values[key] = round(areas.max(initial=0))
        marks += [Mark(text, box.round(1).tolist()) for box in boxes[np.argsort(-areas)[:MOST_MARKS]]]
    if frame.detector and frame.detector.weight is not None:
        values["weight"] = frame.detector.weight
    if frame.detector and frame.detector.suspects:
        values["suspect"], worst = frame.detector.suspects[0]
        marks += [worst] * (values["suspect"] >= SHOWN_SUSPICION)
    if frame.score:
        values |= {"fp": frame.score["fp"], "fn": frame.score["fn"], "edge": frame.score["water_edge_error"]}
    return Suspicion({key: round(float(value), 3) for key, value in values.items()}, marks)


def undecided(labels: Labels) -> np.ndarray:
    """(height, width): where classes compete. A pixel without any label has no competition."""
    return labels.certainty.max(axis=0) < DECIDED_SHARE * labels.certainty.sum(axis=0)


def _disagreements(frame: InspectedFrame) -> dict[str, tuple[str, np.ndarray, np.ndarray]]:
    """Between the annotation and the prediction: boxes and areas, in the frame's own pixels."""
    if not (frame.annotation and frame.prediction) or frame.hull is None:
        return {}
    size = size_of(frame.hull)
    obstacle = cv2.resize(frame.prediction.probabilities[OBSTACLE].astype(np.float32), size)
    boxes = pixel_boxes(frame.annotation.resized(size).boxes)
    is_empty = [(crop(obstacle, box) > 0.5).mean() < LEAST_FILL for box in boxes]
    empty = frame.annotation.boxes[np.array(is_empty, bool)]

    if frame.partial:
        allowed = frame.partial.allowed[OBSTACLE]
    else:
        allowed = allowed_classes(find_regions(frame.annotation, frame.horizon, size))[OBSTACLE]
    excused = cv2.dilate((allowed | frame.hull).view(np.uint8), np.ones((2 * MARGIN + 1,) * 2, np.uint8))
    blobs, scale = find_blobs((obstacle > SURE) & (excused == 0)), np.divide(frame.size, size)
    large = blobs.areas >= LEAST_PIXELS
    return {
        "empty-box": ("Empty box", empty, box_areas(empty)),
        "unboxed": (
            "Unboxed obstacle",
            blobs.boxes[large] * np.tile(scale, 2),
            blobs.areas[large] * scale.prod(),
        ),
    }
