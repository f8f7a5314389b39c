"""Not in the paper: what holds for shores and boats, whatever their features resemble."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

CONTOUR_SLOPE = 7
"""Grey levels per pixel at which a pixel counts as half a contour."""
HEIGHT_COST, SKY_COST = 0.02, 0.3
"""In contours, of taking a pixel into the shore: any pixel, and one that looks like sky."""
SKYLINE_COLUMNS = 7
LEAST_SHORE = 8
"""Pixels. A network cannot learn to draw a thinner one."""
SURE_DEPTH, SURE_ABOVE, SURE_BESIDE = 5, 20, 3
"""Pixels from an estimated outline at which the obstacle within is sure, and the sky above and beside it."""
TALLEST_SHORE = 8
"""Above the horizon, in heights of the camera."""
_OBSTACLE_SEED, _SKY_SEED = 1, 2

HULL_CENTRE, CORNER_PRIOR = 0.25, -0.3
DEPTH_WEIGHT = COLOUR_WEIGHT = 0.8
HULL_UNLIKENESS, UNKNOWN_UNLIKENESS = 2.2, 1.5
WATER_REACH, WATER_ROWS, LEAST_WATER = 40, 4, 4
"""Pixels: how far around a box water is sampled, over which rows, and the fewest in a row that tell."""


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
    return shore_or_sky & (np.arange(len(gain))[:, None] >= top + 2)[::-1]


def foot_of_shore(shore_or_sky: np.ndarray, water: np.ndarray) -> np.ndarray:
    """The part (height, width) of `shore_or_sky` within LEAST_SHORE above `water`."""
    upwards = np.ones((LEAST_SHORE + 1, 1), np.uint8)
    return shore_or_sky & cv2.dilate(water.view(np.uint8), upwards, anchor=(0, 0)).view(bool)


def reach_of_near_shore(below_horizon: np.ndarray) -> np.ndarray:
    """Where a shore may be (height, width), given its part `below_horizon`: a near one looks tall."""
    rows, depth = np.arange(len(below_horizon))[:, None], below_horizon.sum(axis=0)
    return (rows > np.maximum(below_horizon.argmax(axis=0) - TALLEST_SHORE * depth, 2)) & (depth > 0)


def snap_to_contours(
    image: np.ndarray, obstacle: np.ndarray, may_be_sky: np.ndarray, unsure: np.ndarray
) -> np.ndarray:
    """Move the skyline of the mask `obstacle` (height, width) onto the strongest contour nearby.

    Features are coarse, so they fill the gaps between masts, and they take a hazy hill for sky. A watershed
    finds the best contour however faint it is. The result holds where both classes are allowed.
    """
    mask, solid = obstacle.view(np.uint8), (obstacle | ~may_be_sky).view(np.uint8)
    reach = np.ones((SURE_ABOVE + SURE_BESIDE + 1, 2 * SURE_BESIDE + 1), np.uint8)
    near = cv2.dilate(mask, reach, anchor=(SURE_BESIDE, SURE_BESIDE)).view(bool) | unsure
    sure = cv2.erode(solid, np.ones((2 * SURE_DEPTH + 1,) * 2, np.uint8)).view(bool) | ~may_be_sky
    # A smooth patch of a wall looks like sky, but real sky is open to the top of the frame.
    _, gaps = cv2.connectedComponents(1 - solid)
    seeds = np.where(sure, _OBSTACLE_SEED, (np.isin(gaps, gaps[0]) & ~near) * np.int32(_SKY_SEED))
    # OpenCV spends the outermost pixels on a boundary.
    padded = cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    return cv2.watershed(padded, np.pad(seeds, 1))[1:-1, 1:-1] != _SKY_SEED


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
