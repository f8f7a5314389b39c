"""Running a detector on tiles of a frame, and merging what it finds. Any runtime can supply the network."""

from collections.abc import Callable, Sequence

import numpy as np

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.images import size_of
from seascaffold.detection.windows import Tiling, cut
from seascaffold.geometry.boxes import box_areas, box_ious, box_overlaps
from seascaffold.geometry.camera import Size

LEAST_SCORE = 0.03
MOST_CANDIDATES, MOST_BOXES = 2000, 100
MERGE_IOU, VOTE_IOU = 0.4, 0.5
CUT_PIXELS, INSIDE_SHARE = 2, 0.7
CUT_DOUBT, PART_DOUBT = 0.3, 0.5
"""Factors on the score of a box that may be only part of something."""


def detect_in_tiles(
    network: Callable[[np.ndarray], Sequence[np.ndarray]], tiling: Tiling, image: np.ndarray, threshold: float
) -> FrameBoxes:
    """What `network`, which works as `Detector.candidates` does, finds in an RGB image; best first."""
    frame = size_of(image)
    windows = tiling.cover(frame)
    scores, fractions = network(np.stack([cut(image, window, tiling.size) for window in windows]))

    likely = np.flatnonzero(scores >= threshold)
    likely = likely[np.argsort(-scores.flat[likely], kind="stable")[:MOST_CANDIDATES]]
    tile, anchor, classes = np.unravel_index(likely, scores.shape)
    in_tile = fractions[tile, anchor] * np.tile(tiling.size, 2)
    boxes, doubts = _in_frame(in_tile, windows[tile], tiling.size, frame)
    return _merge(boxes, classes, doubts * scores.flat[likely], threshold)


def _in_frame(
    boxes: np.ndarray, windows: np.ndarray, size: Size, frame: Size
) -> tuple[np.ndarray, np.ndarray]:
    """Boxes in their tiles' pixels -> in the frame's, and a factor on each one's score.

    A box at a tile's inner border, or across half a small tile, is better judged in a larger one.
    """
    limits = np.tile(frame, 2)
    at_border = np.hstack([boxes[:, :2], size - boxes[:, 2:]]) < CUT_PIXELS
    is_cut = (at_border & (windows > 0) & (windows < limits)).any(axis=1)
    is_large = (2 * (boxes[:, 2:] - boxes[:, :2]) > size).any(axis=1) & (box_areas(windows) < min(frame) ** 2)
    moved = boxes * np.tile((windows[:, 2:] - windows[:, :2]) / size, 2) + np.tile(windows[:, :2], 2)
    return moved.clip(0, limits), np.where(is_cut, CUT_DOUBT, 1) * np.where(is_large, PART_DOUBT, 1)


def _merge(boxes: np.ndarray, classes: np.ndarray, scores: np.ndarray, threshold: float) -> FrameBoxes:
    """Non-maximum suppression, in which the boxes that are suppressed vote on the winner's corners."""
    boxes, classes, scores = (
        part[(scores >= threshold) & (box_areas(boxes) > 0)] for part in (boxes, classes, scores)
    )
    best = _unsuppressed(boxes, classes, scores)
    votes = (box_ious(boxes[best], boxes) >= VOTE_IOU) * (classes[best, None] == classes) * scores**2
    boxes, classes, scores = votes @ boxes / votes.sum(axis=1, keepdims=True), classes[best], scores[best]

    in_a_better = np.tril(box_overlaps(boxes, boxes) > INSIDE_SHARE * box_areas(boxes)[:, None], k=-1)
    scores = scores * np.where(in_a_better.any(axis=1), PART_DOUBT, 1)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]
    return FrameBoxes(boxes[order], classes[order], scores=scores[order])


def _unsuppressed(boxes: np.ndarray, classes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Indices of the best boxes that overlap no better one of their class."""
    kept: list[int] = []
    waiting = np.argsort(-scores, kind="stable")
    while len(waiting) and len(kept) < MOST_BOXES:
        best, rest = waiting[0], waiting[1:]
        kept.append(best)
        apart = box_ious(boxes[[best]], boxes[rest])[0] <= MERGE_IOU
        waiting = rest[apart | (classes[rest] != classes[best])]
    return np.array(kept, int)
