"""Boxes (boxes, 4) of x0, y0, x1, y1."""

import numpy as np


def box_areas(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def box_overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The area (first, second) that two lists of boxes share."""
    x0, y0, x1, y1 = first.T[..., None]
    width = np.minimum(x1, second[:, 2]) - np.maximum(x0, second[:, 0])
    return width.clip(0) * (np.minimum(y1, second[:, 3]) - np.maximum(y0, second[:, 1])).clip(0)


def box_ious(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    shared = box_overlaps(first, second)
    return shared / (box_areas(first)[:, None] + box_areas(second) - shared)
