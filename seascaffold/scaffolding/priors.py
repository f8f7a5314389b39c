"""Not in the paper: what holds for shores and boats, whatever their features resemble."""

import cv2
import numpy as np

CONTOUR_SLOPE = 7
"""Grey levels per pixel at which a pixel counts as half a contour."""
HEIGHT_COST, SKY_COST = 0.02, 0.3
"""In contours, of taking a pixel into the shore: any pixel, and one that looks like sky."""
SKYLINE_COLUMNS = 7
LEAST_SHORE = 2
HULL_CENTRE, CORNER_PRIOR = 0.25, -0.3


def above_skyline(image: np.ndarray, obstacle: np.ndarray, shore_or_sky: np.ndarray) -> np.ndarray:
    """The part (height, width) of `shore_or_sky` that is sky, whatever its `obstacle` probability.

    Haze and dark clouds resemble a distant shore. But a shore stands on its water edge and ends in a contour,
    so in each column it reaches as high as the contours that it takes in pay for.
    """
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32), (0, 0), 1)
    slope_squared = sum(cv2.Sobel(grey, -1, dx, 1 - dx, scale=1 / 8) ** 2 for dx in (0, 1))
    contour = slope_squared / (slope_squared + CONTOUR_SLOPE**2)
    gain = (contour * obstacle - SKY_COST * (1 - obstacle) - HEIGHT_COST) * shore_or_sky
    # From here on, rows count upwards.
    top = cv2.blur(gain[::-1].cumsum(axis=0), (SKYLINE_COLUMNS, 1)).argmax(axis=0)
    foot = shore_or_sky[::-1].argmax(axis=0)
    return shore_or_sky & (np.arange(len(gain))[:, None] >= np.maximum(top + 2, foot + LEAST_SHORE))[::-1]


def hull_prior(boxes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Up to 1 in the lower middle of each pixel box, where a floating thing is widest; 0 outside them all."""
    prior = np.full(shape, -np.inf, np.float32)
    for x0, y0, x1, y1 in boxes:
        across, down = ((np.arange(side) + 0.5) / side * 2 - 1 for side in (x1 - x0, y1 - y0))
        own = 1 - across**4 - ((down[:, None] - HULL_CENTRE) / (1 - HULL_CENTRE)) ** 4
        prior[y0:y1, x0:x1] = np.maximum(prior[y0:y1, x0:x1], own.clip(min=CORNER_PRIOR))
    prior[prior == -np.inf] = 0
    return prior
