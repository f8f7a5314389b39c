"""Steps 1 and 8 to 10 of the MODS protocol: which obstacles are found, and which detections are false."""

import math

import numpy as np

from seascaffold.datasets.truth import Obstacle, PixelBox
from seascaffold.evaluation.masks import Blobs, above, crop, dilate, erode, fill_boxes, find_blobs, first_rows

MIN_AREA = 25
MIN_OVERLAP = 0.5
NEGATIVE_MARGIN = 10
HORIZON_MARGIN = 50
SHORE_MARGIN = 0.01
"""As a share of the frame's width; the other margins are in pixels."""


def find_detections(predicted: np.ndarray, obstacles: list[Obstacle]) -> tuple[np.ndarray, np.ndarray]:
    """Step 1: the obstacle pixels that count, and their blobs' labels (which mean nothing elsewhere)."""
    detected = predicted.copy()
    for x0, y0, x1, y1 in (obstacle.box for obstacle in obstacles if obstacle.negative):
        grown = x0 - NEGATIVE_MARGIN, y0 - NEGATIVE_MARGIN, x1 + NEGATIVE_MARGIN, y1 + NEGATIVE_MARGIN
        crop(detected, grown)[:] = False
    blobs = find_blobs(detected)
    for box in blobs.boxes[blobs.areas < MIN_AREA].tolist():
        crop(detected, box)[:] = False
    return detected, blobs.labels


def is_scored(obstacle: Obstacle) -> bool:
    return not obstacle.negative and obstacle.area >= MIN_AREA


def is_found(obstacle: Obstacle, detected: np.ndarray) -> bool:
    """Step 8: half of the box is detected, or half of the object where its size is known."""
    expected = obstacle.area
    if obstacle.coverage is not None and obstacle.share_on_land < 0.8 and obstacle.area > 250:
        # The official guard against a zero divisor also makes exactly half a miss.
        expected = obstacle.area * obstacle.coverage + 1e-9
    return int(np.count_nonzero(crop(detected, obstacle.box))) / expected >= MIN_OVERLAP


def open_water(below_horizon: np.ndarray, boxes: np.ndarray, shore: np.ndarray) -> np.ndarray:
    """Step 9: where a detection can be false. That excludes the sky, masts above boxes, and the shore."""
    not_sky = dilate(_mend_first_column(below_horizon), HORIZON_MARGIN)
    masts = above(first_rows(boxes & ~erode(below_horizon, 2)), len(boxes))
    return not_sky & ~masts & ~dilate(shore, math.ceil(SHORE_MARGIN * shore.shape[1]))


def find_candidates(blobs: Blobs, below_horizon: np.ndarray, scored: list[Obstacle]) -> list[int]:
    """Step 9: the indices of the blobs that may be false.

    The official evaluator means to excuse a blob in the sky above a box, but mixes up rows and columns.
    """
    below_horizon = _mend_first_column(below_horizon)
    large = np.flatnonzero(blobs.areas > MIN_AREA)
    boxes: dict[int, PixelBox] = dict(zip(large.tolist(), blobs.boxes[large].tolist(), strict=True))
    in_sky = {
        blob: (x0, y0, x1, y1)
        for blob, (x0, y0, x1, y1) in boxes.items()
        if not below_horizon[x0:x1, y0:x1].all()
    }
    if not (in_sky and scored):
        return list(boxes)
    high_boxes = fill_boxes((obstacle.box for obstacle in scored), below_horizon.shape)
    high_boxes &= ~erode(below_horizon, HORIZON_MARGIN)
    excused = {blob for blob, (_, y0, x1, y1) in in_sky.items() if high_boxes[x1:, y0:y1].any()}
    return [blob for blob in boxes if blob not in excused]


def _mend_first_column(below_horizon: np.ndarray) -> np.ndarray:
    """MODS's horizon masks leave it empty."""
    return np.hstack([below_horizon[:, 1:2], below_horizon[:, 1:]])


def count_false_positives(blobs: Blobs, scored: list[Obstacle]) -> np.ndarray:
    """Step 10: how many false positives (blobs,) each blob would be.

    A blob that covers boxes counts once for each further box that would fit in its width, less one.
    """
    spare_width = blobs.boxes[:, 2] - blobs.boxes[:, 0]
    widest_claimed = np.zeros_like(spare_width)
    inside_a_box = np.zeros(len(blobs.areas), bool)
    for obstacle in scored:
        overlaps = np.bincount(crop(blobs.labels, obstacle.box).ravel(), minlength=len(blobs.areas) + 1)[1:]
        claimed_width = (overlaps > MIN_OVERLAP * obstacle.area) * (obstacle.box[2] - obstacle.box[0])
        spare_width -= claimed_width
        widest_claimed = np.maximum(widest_claimed, claimed_width)
        inside_a_box |= overlaps > MIN_OVERLAP * blobs.areas
    further_boxes = np.floor(spare_width / (1.1 * widest_claimed.clip(1))).astype(int)
    return np.where(widest_claimed > 0, (further_boxes - 1).clip(0), ~inside_a_box)
