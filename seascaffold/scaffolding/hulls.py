"""Not in the paper: where a hull lies in its box, whatever its features resemble."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

HULL_CENTRE, CORNER_PRIOR = 0.25, -0.3
DEPTH_WEIGHT = COLOUR_WEIGHT = 0.8
HULL_UNLIKENESS, UNKNOWN_UNLIKENESS = 2.2, 1.5
WATER_REACH, WATER_ROWS, LEAST_WATER = 40, 4, 4
"""Pixels: how far around a box water is sampled, over which rows, and the fewest in a row that tell."""


def hull_prior(image: np.ndarray, open_water: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """How much likelier a hull is than water (height, width) in each pixel box; 0 outside them all.

    The warm-up learns that water lies below obstacles, so its features take a hull for water and the water
    above it for an obstacle.
    """
    prior = np.full(open_water.shape, -np.inf, np.float32)
    for x0, y0, x1, y1 in boxes:
        top, left = max(y0 - WATER_REACH, 0), max(x0 - WATER_REACH, 0)
        around = np.s_[top : y1 + WATER_REACH, left : x1 + WATER_REACH]
        unlike = unlike_water(image[around], open_water[around])[y0 - top : y1 - top, x0 - left : x1 - left]
        own = hull_shape(x1 - x0, y1 - y0) + COLOUR_WEIGHT * (unlike - HULL_UNLIKENESS)
        prior[y0:y1, x0:x1] = np.maximum(prior[y0:y1, x0:x1], own)
    prior[prior == -np.inf] = 0
    return prior


def hull_shape(width: int, height: int) -> np.ndarray:
    """Highest in the lower middle of a box, where a floating thing is widest."""
    across, down = ((np.arange(side) + 0.5) / side * 2 - 1 for side in (width, height))
    bulge = 1 - across**4 - ((down[:, None] - HULL_CENTRE) / (1 - HULL_CENTRE)) ** 4
    return bulge.clip(min=CORNER_PRIOR) + DEPTH_WEIGHT * down[:, None]


def unlike_water(image: np.ndarray, open_water: np.ndarray) -> np.ndarray:
    """log(1 + z²) of each pixel's colour, against the open water in the rows nearby."""
    lab = cv2.GaussianBlur(cv2.cvtColor(image / np.float32(255), cv2.COLOR_RGB2Lab), (0, 0), 1)
    weights = open_water[:, None].astype(np.float32)
    count, total, squares = (
        gaussian_filter1d(sums, WATER_ROWS, axis=0)
        for sums in (weights.sum(axis=2, keepdims=True), weights @ lab, weights @ lab**2)
    )
    mean, mean_square = total / count.clip(min=LEAST_WATER), squares / count.clip(min=LEAST_WATER)
    squared_z = ((lab - mean) ** 2 / (abs(mean_square - mean**2) + 1)).sum(axis=2)
    return cv2.GaussianBlur(
        np.where(count[..., 0] > LEAST_WATER, np.log1p(squared_z), UNKNOWN_UNLIKENESS), (0, 0), 1
    )
