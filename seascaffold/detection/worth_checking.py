"""Choosing a reweight set: few frames that stand for all the labels."""

from collections.abc import Mapping

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.geometry.boxes import box_areas

THUMBNAIL = (8, 6)
SIDE_STEPS = [0.015, 0.05, 0.15]
"""Between tiny, small, middling and large boxes, as shares of the frame's side."""
MOST_COMPARED = 2000


def describe(image: np.ndarray, labels: FrameBoxes, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """How a frame looks, and how many boxes of each class and size it has."""
    look = cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA).ravel()
    sizes = np.digitize(np.sqrt(box_areas(labels.boxes) / image[..., 0].size), SIDE_STEPS)
    kinds = (labels.classes * (len(SIDE_STEPS) + 1) + sizes)[labels.classes != IGNORED]
    return look, np.sqrt(np.bincount(kinds, minlength=classes * (len(SIDE_STEPS) + 1)))


def worth_checking(
    described: Mapping[str, tuple[np.ndarray, np.ndarray]], checked: set[str], count: int
) -> list[str]:
    """Each pick most shortens the distance from all frames to their nearest checked one.

    Picking the farthest frame instead would collect the oddities.
    """
    names = list(described)
    points = np.hstack([_standardised(np.array(part)) for part in zip(*described.values(), strict=True)])
    sample = points[:: 1 + len(points) // MOST_COMPARED]
    distances = cdist(points, sample)
    taken = np.array([name in checked for name in names])
    nearest, picks = distances[taken].min(axis=0, initial=distances.max()), []
    for _ in range(min(count, int((~taken).sum()))):
        best = np.where(taken, np.inf, np.minimum(distances, nearest).sum(axis=1)).argmin()
        taken[best], nearest = True, np.minimum(nearest, distances[best])
        picks.append(names[best])
    return picks


def _standardised(rows: np.ndarray) -> np.ndarray:
    """So that looks and labels count alike."""
    return rows / (np.sqrt(rows.var(axis=0).sum()) or 1)
