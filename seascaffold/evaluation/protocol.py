"""The MODS protocol on one frame in memory. The step numbers are those of docs/evaluation.md."""

from dataclasses import dataclass

import numpy as np

from seascaffold.datasets.truth import FrameTruth, Obstacle, PixelBox
from seascaffold.evaluation.danger_zone import fill_outline, outline_danger_zone
from seascaffold.evaluation.masks import crop, fill_boxes, find_blobs, first_rows
from seascaffold.evaluation.obstacles import (
    count_false_positives,
    find_afloat,
    find_detections,
    find_excused,
    is_found,
    is_scored,
)
from seascaffold.evaluation.water_edge import (
    edge_errors,
    fill_land,
    find_straddlers,
    find_undershoot,
    predicted_edge,
)


@dataclass(frozen=True)
class Finding:
    """An annotated box or a false blob's box. A wide blob counts more than once."""

    box: PixelBox
    in_danger_zone: bool
    count: int = 1


@dataclass(frozen=True, eq=False)
class FrameScore:
    """`undershoot` is a mask (height, width). `danger_zone` is an outline (points, 2), if it is known."""

    true_positives: list[Finding]
    false_positives: list[Finding]
    false_negatives: list[Finding]
    water_edge_error: float
    edge_hits: int
    edge_misses: int
    undershoot: np.ndarray
    danger_zone: np.ndarray | None

    @property
    def findings(self) -> dict[str, list[Finding]]:
        return {"tp": self.true_positives, "fp": self.false_positives, "fn": self.false_negatives}


def score_frame(
    predicted: np.ndarray,
    truth: FrameTruth,
    below_horizon: np.ndarray,
    ignored: np.ndarray | None = None,
    danger_range: float = 15,
    camera_height: float = 1,
) -> FrameScore:
    """Score the obstacle pixels `predicted`. All masks are boolean (height, width), of the truth's size."""
    detected, labels = find_detections(
        predicted if ignored is None else predicted & ~ignored, truth.obstacles
    )
    boxes = fill_boxes((obstacle.box for obstacle in truth.obstacles), detected.shape)

    land = fill_land(truth.water_edges, detected.shape)
    judged, shore = find_straddlers(land, truth.obstacles)
    true_rows = first_rows(~land) * judged
    errors, hits = edge_errors(truth.water_edges, true_rows, predicted_edge(detected & judged, labels))
    undershoot = find_undershoot(detected, true_rows, boxes & ~land)

    outline = outline_danger_zone(truth.view, danger_range, camera_height) if truth.view else None
    zone = fill_outline(outline, detected.shape)
    scored = [obstacle for obstacle in truth.obstacles if is_scored(obstacle)]
    found: list[Finding] = []
    missed: list[Finding] = []
    for obstacle in scored:
        (found if is_found(obstacle, detected) else missed).append(_finding(obstacle.box, zone))

    false: list[Finding] = []
    if truth.exhaustive:
        afloat = find_afloat(detected, below_horizon, boxes, shore | undershoot)
        false = _false_positives(afloat, below_horizon, scored, zone)

    mean_error = float(errors.mean()) if len(errors) else 0.0
    return FrameScore(
        found, false, missed, mean_error, int(hits.sum()), int((~hits).sum()), undershoot, outline
    )


def _false_positives(
    afloat: np.ndarray, below_horizon: np.ndarray, scored: list[Obstacle], zone: np.ndarray
) -> list[Finding]:
    blobs = find_blobs(afloat)
    counts = count_false_positives(blobs, scored)
    suspects = [blob for blob in blobs.order if counts[blob]]
    excused = find_excused(blobs, suspects, below_horizon, scored)
    false = [blob for blob in suspects if blob not in excused]
    return [_finding(tuple(blobs.boxes[blob].tolist()), zone, int(counts[blob])) for blob in false]


def _finding(box: PixelBox, zone: np.ndarray, count: int = 1) -> Finding:
    return Finding(box, bool(crop(zone, box).any()), count)
