"""Frames whose outputs are made by hand. The frame is 128x96, and its arrays 64x48."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.geometry.horizon import Horizon
from seascaffold.report.frame import InspectedFrame, Prediction
from seascaffold.scaffolding.labels import Labels

GREY = cv2.imencode(".jpg", np.full((48, 64, 3), 100, np.uint8))[1].tobytes()


def sea(*obstacles):
    """Certainties of sky over water, with obstacles at boxes in the arrays' pixels."""
    classes = np.where(np.arange(48)[:, None] < 12, SKY, WATER).repeat(64, axis=1)
    for x0, y0, x1, y1 in obstacles:
        classes[y0:y1, x0:x1] = OBSTACLE
    return np.eye(3, dtype=np.float32)[:, classes]


def labels(certainty):
    return Labels(certainty, certainty > 0)


def frame(boxes=(), seen=(), **parts):
    """`boxes` are annotated, and `seen` predicted."""
    plain = InspectedFrame(
        "bay/a",
        "val",
        (128, 96),
        Path("absent.jpg"),
        GREY,
        hull=np.zeros((48, 64), bool),
        annotation=Annotation((128, 96), [], 2 * np.array(boxes, float).reshape(-1, 4)),
        horizon=Horizon(np.full(2, 0.25), np.zeros(2)),
        predictions={"warmup": Prediction(sea(*seen))},
    )
    return replace(plain, **parts)


def score(fp=(), fn=(), model="segmenter"):
    findings = [
        {"kind": kind, "box": box, "count": 1, "in_danger_zone": box[3] > 72}
        for kind, boxes in [("fp", fp), ("fn", fn)]
        for box in boxes
    ]
    counts = {"tp": 0, "fp": len(fp), "fn": len(fn), "water_edge_error": 1.5}
    zone = [[0, 72], [128, 72], [128, 96], [0, 96]]
    return counts | {"prediction": model, "findings": findings, "water_edges": [], "danger_zone": zone}
