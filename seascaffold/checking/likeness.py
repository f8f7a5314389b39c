"""Near copies: images with the same detail, though re-encoded, scaled, brightened or a little shifted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial import KDTree

NEAR_COPY = 0.7
"""The least likeness of near copies."""

_SIZE = (64, 48)
_MAX_SHIFT = 3  # cells either way: a twentieth of the width
_CANDIDATES = 4
_WINDOW = cv2.createHanningWindow(_SIZE, cv2.CV_32F)


type Signatures = Sequence[np.ndarray] | np.ndarray


class Match(NamedTuple):
    query: int
    known: int
    likeness: float


def signature(image: np.ndarray) -> np.ndarray:
    """RGB of any size -> its detail (48, 64) as int8, without the level bands that all seascapes share."""
    grey = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), _SIZE, interpolation=cv2.INTER_AREA)
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.9)
    detail = smooth - cv2.blur(smooth, (7, 1))
    # Evened out, or one strong feature, such as the boat's own bow, would make all frames alike.
    strength = np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 2))
    return (32 * detail / (strength + 0.5)).clip(-127, 127).round().astype(np.int8)


def likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The correlation of two signatures, at their best shift: 1 for a copy, near 0 for strangers."""
    inner = second[_MAX_SHIFT:-_MAX_SHIFT, _MAX_SHIFT:-_MAX_SHIFT]
    return float(
        cv2.matchTemplate(first.astype(np.float32), inner.astype(np.float32), cv2.TM_CCORR_NORMED).max()
    )


def near_copies(queries: Signatures, known: Signatures, least: float = NEAR_COPY) -> Iterator[Match]:
    """For each of the signatures `queries`, its near copies among the few `known` ones most like it."""
    if not len(queries) or not len(known):
        return
    ranks = np.arange(min(_CANDIDATES, len(known))) + 1
    _, nearest = KDTree(_keys(known)).query(_keys(queries), ranks, eps=1)
    for query, candidates in enumerate(nearest.tolist()):
        for candidate in candidates:
            if (score := likeness(queries[query], known[candidate])) >= least:
                yield Match(query, candidate, score)


def _keys(signatures: Signatures) -> np.ndarray:
    """Short vectors that a shift hardly changes: the strength of a few spatial frequencies."""
    return np.array([np.abs(np.fft.rfft2(each * _WINDOW))[np.r_[-4:5], 4:12].ravel() for each in signatures])
