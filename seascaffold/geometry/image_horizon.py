"""The horizon estimated from an image alone."""

import cv2
import numpy as np

from seascaffold.geometry.horizon import Horizon, straight_horizon
from seascaffold.geometry.line_scores import SLOPES, WIDTH, score_lines

_LEAST_EVIDENCE = 45  # the best line in sky alone, or in water alone, seldom reaches it
_CONTRAST_WEIGHT = 20  # a horizon in fog has no sharp crest, but an even contrast
_DEVIATIONS = 1.5  # of the rival lines from the best one, added to the band
_MOST_DOUBT = 0.1 * WIDTH
_RIVALS = 1000
_BLACK = 20


def horizon_from_image(
    image: np.ndarray, field_of_view: float, band_degrees: float, hull: np.ndarray | None = None
) -> Horizon | None:
    """The far limit of the water in RGB (height, width, 3), or None where no line is credible.

    The band is `band_degrees`, and more where other lines are likely too. `hull` is a mask of any size.
    """
    height = round(WIDTH * image.shape[0] / image.shape[1])
    if not WIDTH / 16 <= height <= WIDTH * 4:
        return None
    small = cv2.resize(image, (WIDTH, height), interpolation=cv2.INTER_AREA)
    scores, contrast = score_lines(small, _hidden(small, hull))
    best = scores.argmax()
    if scores.flat[best] + _CONTRAST_WEIGHT * contrast.flat[best] < _LEAST_EVIDENCE:
        return None
    line = straight_horizon((WIDTH, height), _rows(best, height, 2), field_of_view, band_degrees)
    doubt = _DEVIATIONS * _deviation(scores, len(line.band))
    if doubt.max() > _MOST_DOUBT:
        return None
    return Horizon(line.heights, line.band + doubt / height, estimated=True)


def _hidden(small: np.ndarray, hull: np.ndarray | None) -> np.ndarray:
    """The hull, and a video's black bars, whose edges are straighter than any horizon."""
    hidden = np.zeros(small.shape[:2], bool)
    hidden[small.max(axis=(1, 2)) < _BLACK] = True
    if hull is not None:
        hidden |= cv2.resize(hull.view(np.uint8), hidden.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
    return hidden


def _deviation(scores: np.ndarray, samples: int) -> np.ndarray:
    """The root mean square distance (samples,) in rows from the best line to the others, by their odds."""
    rivals = np.argpartition(scores, -_RIVALS, axis=None)[-_RIVALS:]
    height = scores.shape[1]
    distances = _rows(rivals, height, samples) - _rows(scores.argmax(), height, samples)
    return np.sqrt(np.average(distances**2, axis=0, weights=np.exp(scores.flat[rivals] - scores.max())))


def _rows(lines: np.ndarray | np.intp, height: int, samples: int) -> np.ndarray:
    """Flat indices (...) into the scores -> y (..., samples) at evenly spaced x from border to border."""
    slope, row = np.divmod(np.expand_dims(lines, -1), height)
    return row + 0.5 + SLOPES[slope] * np.linspace(-WIDTH / 2, WIDTH / 2, samples)
