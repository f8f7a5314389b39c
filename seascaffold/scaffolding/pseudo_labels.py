"""Section 3.2: labels for the remaining pixels, from the features of a warmed-up network."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, WATER
from seascaffold.geometry.boxes import box_areas
from seascaffold.scaffolding.features import Features
from seascaffold.scaffolding.hulls import hull_prior
from seascaffold.scaffolding.labels import Labels
from seascaffold.scaffolding.skyline import draw_skyline
from seascaffold.settings.segmenter import PseudoLabels

Window = tuple[slice, slice]
TINY = np.float32(1e-20)


def pseudo_labels(
    image: np.ndarray, features: Features, partial: Labels, boxes: np.ndarray, settings: PseudoLabels
) -> Labels:
    """Eq. 7, for an RGB image with its pixel boxes."""
    allowed = _allowed(partial, settings)
    if features.levels:
        similarity = frame_similarity(image, features, partial, boxes, settings)
        if settings.constrain_before_softmax:
            similarity[~allowed] = -np.inf
        probability = class_probability(similarity, settings.beta_s) * allowed
    else:
        probability = consolidate(features.prediction, allowed, settings.prediction_power)
        if settings.constrain_before_softmax:
            probability /= probability.sum(axis=0) + TINY

    if settings.skyline:
        draw_skyline(image, probability, partial, boxes)
    # Features cannot outline something of their own cells' size, and would call it water.
    for x0, y0, x1, y1 in boxes[box_areas(boxes) < settings.fill_side**2]:
        probability[:, y0:y1, x0:x1] = 0
        probability[OBSTACLE, y0:y1, x0:x1] = allowed[OBSTACLE, y0:y1, x0:x1]
    undecided = partial.allowed.sum(axis=0, dtype=np.uint8) > 1
    return Labels(
        np.maximum(partial.certainty, probability * (np.float32(settings.w) * undecided)), partial.allowed
    )


def frame_similarity(
    image: np.ndarray, features: Features, partial: Labels, boxes: np.ndarray, settings: PseudoLabels
) -> np.ndarray:
    """What eq. 6 takes the softmax of."""
    consolidated = consolidate(features.prediction, _allowed(partial, settings), settings.prediction_power)
    similarity = class_similarity(features.levels, consolidated, boxes)
    if settings.hull_bias:
        similarity[WATER] -= settings.hull_bias * hull_prior(image, partial.certainty[WATER] == 1, boxes)
    return similarity


def _allowed(partial: Labels, settings: PseudoLabels) -> np.ndarray:
    """Without consolidation, only the hull is ruled out."""
    return partial.allowed if settings.consolidate else partial.allowed | partial.allowed.any(axis=0)


def consolidate(prediction: np.ndarray, allowed: np.ndarray, power: float) -> np.ndarray:
    """Probabilities (3, rows, columns) -> sharpened, at full size, and zero for the classes not `allowed`."""
    sharpened = prediction**power
    sharpened /= sharpened.sum(axis=0) + TINY
    return np.stack([cv2.resize(plane, allowed.shape[:0:-1]) for plane in sharpened]) * allowed


def class_similarity(levels: Sequence[np.ndarray], consolidated: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """S of eq. 6 (3, height, width), as the mean over the levels; -inf where a class has no prototype."""
    height, width = consolidated.shape[1:]
    windows = [(slice(y0, y1), slice(x0, x1)) for x0, y0, x1, y1 in boxes]
    whole = slice(0, height), slice(0, width)
    static = consolidated.copy()
    for window in windows:
        static[OBSTACLE][window] = 0
    regions = [(whole, mass) for mass in static] + [(box, consolidated[OBSTACLE][box]) for box in windows]

    maps = [np.float32(0 if mass.any() else -np.inf) for _, mass in regions]
    for features in levels:
        rows, columns = _Axis.of(features.shape[1], height), _Axis.of(features.shape[2], width)
        cells = features.reshape(len(features), -1)
        masses = [(rows.pool[:, y] @ mass @ columns.pool[:, x].T).ravel() for (y, x), mass in regions]
        coarse = cosine_similarity(prototypes(np.stack(masses), cells), cells) / len(levels)
        for index, ((y, x), _) in enumerate(regions):
            maps[index] += rows.spread[y] @ coarse[index].reshape(features.shape[1:]) @ columns.spread[x].T

    similarity: np.ndarray = np.stack(maps[:3])
    for window in windows:
        similarity[OBSTACLE][window] = -np.inf
    for window, box_similarity in zip(windows, maps[3:], strict=True):
        similarity[OBSTACLE][window] = np.maximum(similarity[OBSTACLE][window], box_similarity)
    return similarity


def prototypes(masses: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Eq. 4: (prototypes, cells) and (channels, cells) -> (prototypes, channels)."""
    return masses @ features.T / (masses.sum(axis=1, keepdims=True) + TINY)


def cosine_similarity(prototypes: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Eq. 5: (prototypes, channels) and (channels, cells) -> (prototypes, cells)."""
    lengths = np.outer(np.linalg.norm(prototypes, axis=1), np.linalg.norm(features, axis=0))
    return prototypes @ features / (lengths + TINY)


def class_probability(similarity: np.ndarray, beta_s: float) -> np.ndarray:
    """Eq. 6, over the first axis. A pixel where no class has a prototype gets zeros."""
    best = np.maximum(similarity.max(axis=0), -1)
    scores = np.exp(np.float32(beta_s) * (similarity - best))
    return scores / (scores.sum(axis=0) + TINY)


class _Axis:
    """Moves values between pixels and feature cells along one axis, by matrices that any window can slice.

    `pool` (cells, pixels) sums, so a box smaller than a cell keeps its share. `spread` (pixels, cells)
    interpolates linearly.
    """

    def __init__(self, cells: int, pixels: int) -> None:
        self.pool = np.eye(cells, dtype=np.float32).repeat(pixels // cells, axis=1)
        self.spread = cv2.resize(np.eye(cells, dtype=np.float32), (cells, pixels))

    @staticmethod
    @cache
    def of(cells: int, pixels: int) -> _Axis:
        return _Axis(cells, pixels)
