"""Where a frame's hits and errors are, in a form to store and to draw."""

import cv2
import numpy as np

from seascaffold.datasets.truth import FrameTruth
from seascaffold.evaluation.danger_zone import range_of
from seascaffold.evaluation.protocol import FrameScore
from seascaffold.evaluation.rates import Metrics


def frame_details(score: FrameScore, truth: FrameTruth, camera_height: float) -> Metrics:
    """All is in the pixels of `size`. `danger_zone` and each `range` are None for a frame without a view."""
    findings = [
        {"kind": kind, "box": list(found.box), "count": found.count, "in_danger_zone": found.in_danger_zone}
        | {"range": round(range_of(found.box, truth.view, camera_height), 1) if truth.view else None}
        for kind, of_kind in score.findings.items()
        for found in of_kind
    ]
    return {
        "size": list(truth.size),
        "findings": findings,
        "water_edges": [edge.round(1).tolist() for edge in truth.water_edges if not np.isnan(edge).any()],
        "danger_zone": None if score.danger_zone is None else _thinned(score.danger_zone),
    }


def _thinned(outline: np.ndarray) -> list[list[int]]:
    corners = cv2.approxPolyDP(outline, 1, closed=True) if len(outline) else outline
    return corners.reshape(-1, 2).astype(int).tolist()
