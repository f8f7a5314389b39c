"""What each anchor of a crop should predict."""

import numpy as np

from seascaffold.datasets.boxes import IGNORED
from seascaffold.geometry.boxes import box_areas, box_ious, box_overlaps

BACKGROUND = -2
UNCLEAR = -3
"""The class of a box that a crop shows badly. The anchors that fit it are ignored, and unlike in a crowd, the
smaller ones inside it stay background: a boat's cabin is no boat."""
POSITIVE_IOU, NEGATIVE_IOU = 0.5, 0.4
NEAREST_ANCHORS = 4
LEAST_VISIBLE_SHARE = 0.6
LEAST_SHRUNK_SIDE = 4
ROUNDING = 1e-3


def crop_boxes(
    boxes: np.ndarray, classes: np.ndarray, window: np.ndarray, size: tuple[int, int], shrunk: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The indices of the boxes in view, those boxes in the crop's pixels, and their classes.

    A sliver is UNCLEAR, and so is a speck in a `shrunk` crop.
    """
    whole = (boxes - np.tile(window[:2], 2)) * np.tile(size / (window[2:] - window[:2]), 2)
    visible = whole.clip(0, np.tile(size, 2))
    areas = box_areas(visible)
    clear = (areas >= LEAST_VISIBLE_SHARE * box_areas(whole)) & (areas >= shrunk * LEAST_SHRUNK_SIDE**2)
    shown = np.flatnonzero((visible[:, 2:] - visible[:, :2] > ROUNDING).all(axis=1))
    return shown, visible[shown], np.where(clear | (classes == IGNORED), classes, UNCLEAR)[shown]


def match_anchors(
    boxes: np.ndarray, classes: np.ndarray, anchors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each anchor's class, BACKGROUND or IGNORED, and the index of its box or -1; both (anchors,).

    RetinaNet's IoU thresholds alone would leave a box of a few pixels without any anchor, so each box also
    takes the anchors nearest to it in place and shape. `anchors` are centre x, y, width and height.
    """
    targets = np.full(len(anchors), BACKGROUND, np.int16)
    if not len(boxes):
        return targets, np.full(len(anchors), -1)
    boxes = boxes.astype(np.float32)
    corners = np.hstack([anchors[:, :2] - anchors[:, 2:] / 2, anchors[:, :2] + anchors[:, 2:] / 2])
    iou, distance = box_ious(boxes, corners), _distances(boxes, anchors)
    nearest = np.partition(distance, NEAREST_ANCHORS - 1, axis=1)[:, [NEAREST_ANCHORS - 1]]
    claims = (iou >= POSITIVE_IOU) | (distance <= nearest)

    in_crowd = box_overlaps(boxes[classes == IGNORED], corners) > box_areas(corners) / 2
    targets[(iou >= NEGATIVE_IOU).any(axis=0) | in_crowd.any(axis=0)] = IGNORED
    owner, claimed = np.where(claims, distance, np.inf).argmin(axis=0), claims.any(axis=0)
    targets[claimed] = classes[owner[claimed]].clip(min=IGNORED)
    return targets, np.where(targets >= 0, owner, -1)


def _distances(boxes: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """(boxes, anchors): the shift in units of their mean size, and the log of their ratio, squared."""
    total = np.zeros((len(boxes), len(anchors)), np.float32)
    for axis in (0, 1):
        low, high = boxes[:, [axis]], boxes[:, [axis + 2]]
        shift = 2 * ((low + high) / 2 - anchors[:, axis]) / (high - low + anchors[:, axis + 2])
        total += (3 * shift) ** 2 + (np.log(high - low) - np.log(anchors[:, axis + 2])) ** 2
    return total
