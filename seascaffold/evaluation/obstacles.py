"""Steps 1 and 8 to 10 of the MODS protocol: which obstacles are found, and which detections are false."""

import math

import numpy as np

from seascaffold.datasets.mods import mend_first_column
from seascaffold.datasets.truth import Obstacle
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
    _clear_specks(detected, blobs)
    return detected, blobs.labels


def _clear_specks(detected: np.ndarray, blobs: Blobs) -> None:
    """A speck takes its whole box with it, which can make a speck of a later blob."""
    areas, boxes = blobs.areas.copy(), blobs.boxes.tolist()
    for blob in blobs.order:
        if areas[blob] < MIN_AREA:
            pixels = crop(detected, boxes[blob])
            np.subtract.at(areas, crop(blobs.labels, boxes[blob])[pixels] - 1, 1.0)
            pixels[:] = False


def is_scored(obstacle: Obstacle) -> bool:
    return not obstacle.negative and obstacle.area >= MIN_AREA


def is_found(obstacle: Obstacle, detected: np.ndarray) -> bool:
    """Step 8: half of the box is detected, or half of the object where its size is known."""
    expected = obstacle.area
    if obstacle.coverage is not None and obstacle.share_on_land < 0.8 and obstacle.area > 250:
        # The official guard against a zero divisor also makes exactly half a miss.
        expected = obstacle.area * obstacle.coverage + 1e-9
    return int(np.count_nonzero(crop(detected, obstacle.box))) / expected >= MIN_OVERLAP


def find_afloat(
    detected: np.ndarray, below_horizon: np.ndarray, boxes: np.ndarray, shore: np.ndarray
) -> np.ndarray:
    """Step 9: the detections that are not on the shore, not masts above boxes, and not high in the sky."""
    masts = above(first_rows(boxes & ~erode(below_horizon, 2)), len(boxes))
    afloat = detected & ~(masts | dilate(shore, math.ceil(SHORE_MARGIN * shore.shape[1])))
    below_horizon = mend_first_column(below_horizon)
    if (afloat & ~below_horizon).any():
        afloat &= dilate(below_horizon, HORIZON_MARGIN)
    return afloat


def find_excused(
    blobs: Blobs, suspects: list[int], below_horizon: np.ndarray, scored: list[Obstacle]
) -> set[int]:
    """Step 9: the official evaluator means to excuse a blob above a box, but mixes up rows and columns."""
    below_horizon = mend_first_column(below_horizon)
    bounds = zip(suspects, blobs.boxes[suspects].tolist(), strict=True)
    in_sky = {
        blob: np.s_[x1:, y0:y1] for blob, (x0, y0, x1, y1) in bounds if not below_horizon[x0:x1, y0:x1].all()
    }
    if not (in_sky and scored):
        return set()
    high_boxes = fill_boxes((obstacle.box for obstacle in scored), below_horizon.shape)
    high_boxes &= ~erode(below_horizon, HORIZON_MARGIN)
    return {blob for blob, beneath in in_sky.items() if high_boxes[beneath].any()}


def count_false_positives(blobs: Blobs, scored: list[Obstacle]) -> np.ndarray:
    """Step 10: how many false positives (blobs,) each blob is, unless it is excused.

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
    counts = np.where(widest_claimed > 0, (further_boxes - 1).clip(0), ~inside_a_box)
    return counts * (blobs.areas > MIN_AREA)
