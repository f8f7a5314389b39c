"""How much each straight line across a small image looks like the far limit of the water.

A line is a slope from `SLOPES` and the pixel row in which it crosses the middle of the image.
"""

import cv2
import numpy as np

WIDTH = 256
SLOPES = np.linspace(-0.48, 0.48, 65)
"""To 25.6° either way, in steps that move a line's ends by two pixels."""

_COLUMNS = 64  # sampled along a line
_PARTS = 4  # of a line; each may have a contrast of its own, as a shore and the open sea do
_BRIGHTNESS_AND_TINTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, 0, -1], [-1 / 2, 1, -1 / 2]])

# Weights of the cues, as log odds: see docs/horizon.md.
_CREST, _FLATNESS, _TINT, _CLUTTER, _SKYLINE = 21, 13, 3, 2.5, 16


def score_lines(image: np.ndarray, hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each line's log odds (slopes, height), and its contrast (slopes, height) from 0 to 1.

    `image` is RGB (height, WIDTH, 3), and `hidden` (height, WIDTH) marks the pixels that show no scene.
    """
    colours = cv2.transform(image.astype(np.float32), _BRIGHTNESS_AND_TINTS)
    smooth = cv2.GaussianBlur(colours, (0, 0), 1.5)  # more in the tints, where JPEG's blocks form lines
    smooth[..., 0] = cv2.GaussianBlur(colours[..., 0], (0, 0), 0.7)
    step = cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8)
    down, across = _length(step), _length(cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8))
    # Divided by their strength, faint edges count nearly as much as strong ones: what tells is straightness.
    strength = np.sqrt(down**2 + across**2)
    is_crest = (down >= _from_below(down, 1)) & (down >= _from_below(down, -1))
    tint_change = _mean_of_rows(colours, -5, -1) - _mean_of_rows(colours, 10, 42)
    cues = (
        _CREST * is_crest * down / (strength + 2)
        + _FLATNESS * (down - across) / (strength + 1)
        + _TINT * np.log1p(_length(tint_change[..., 1:]))
        + _CLUTTER * _mean_of_rows(np.log1p(2 * across), -5, -1)
    )
    layers = np.dstack([cues, step / (strength[..., None] + 1)]).astype(np.float32)
    layers[cv2.dilate(hidden.view(np.uint8), np.ones((9, 9))) > 0] = 0
    means = _along_lines(layers)
    contrast = _length(means[..., 1:]).mean(axis=0)
    return means[..., 0].mean(axis=0) + _SKYLINE * _strongest_above(contrast), contrast


def _along_lines(layers: np.ndarray) -> np.ndarray:
    """(height, WIDTH, channels) -> the mean over each part of each line (parts, slopes, height, channels)."""
    height = len(layers)
    narrow = cv2.resize(layers, (_COLUMNS, height), interpolation=cv2.INTER_AREA)
    means = []
    for rise in SLOPES * WIDTH / _COLUMNS:
        shear = np.array([[1, 0, 0], [-rise, 1, rise * (_COLUMNS - 1) / 2]])
        level = cv2.warpAffine(narrow, shear, (_COLUMNS, height))
        means.append(cv2.resize(level, (_PARTS, height), interpolation=cv2.INTER_AREA))
    return np.moveaxis(np.array(means), 2, 0)


def _strongest_above(contrast: np.ndarray) -> np.ndarray:
    """Of the lines 4 to 27 rows higher, and nearly parallel. It lets a waterline beat its own skyline."""
    strongest = cv2.dilate(contrast, np.ones((5, 24)), anchor=(23, 2))
    return _from_below(strongest.T, -4).T


def _mean_of_rows(values: np.ndarray, start: int, stop: int) -> np.ndarray:
    """At each pixel, the mean from `start` to `stop` rows further down."""
    return _from_below(cv2.blur(values, (5, stop - start), anchor=(2, 0)), start)


def _from_below(values: np.ndarray, rows: int) -> np.ndarray:
    return values.take(np.arange(len(values)) + rows, axis=0, mode="clip")


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))
