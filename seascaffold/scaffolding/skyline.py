"""Not in the paper: where obstacles end against the sky, whatever their features resemble.

Masks are (height, width).
"""

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.scaffolding.constraints import box_mask
from seascaffold.scaffolding.labels import Labels

EDGE_CERTAINTY = 0.3
"""Of eq. 2, from which a pixel is shore."""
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
TOP_ROWS = 3
"""No shore is presumed to reach these, or none of the sky would be sure."""
_OBSTACLE_SEED, _SKY_SEED = 1, 2


def draw_skyline(image: np.ndarray, probability: np.ndarray, partial: Labels, boxes: np.ndarray) -> None:
    """Give all the `probability` of obstacle and sky to one of the two, where both are allowed."""
    allowed = partial.allowed
    contested = allowed[OBSTACLE] & allowed[SKY]
    shore_or_sky = contested & ~box_mask(boxes, contested.shape)
    on_edge = partial.certainty[OBSTACLE] > EDGE_CERTAINTY
    rough = probability[OBSTACLE] > np.maximum(probability[WATER], probability[SKY])
    rough = (rough & ~above_skyline(image, probability[OBSTACLE], shore_or_sky)) | on_edge

    near_shore = contested & reach_of_near_shore(allowed[OBSTACLE] & ~allowed[WATER] & ~contested)
    ground, sky = sure_sides(rough, allowed[SKY] & ~on_edge)
    obstacle = snap_to_contours(image, ground, sky & ~near_shore)
    obstacle |= foot_of_shore(shore_or_sky, partial.certainty[WATER] == 1)

    both = probability[OBSTACLE] + probability[SKY]
    np.copyto(probability[OBSTACLE], both * obstacle, where=contested)
    np.copyto(probability[SKY], both * ~obstacle, where=contested)


def above_skyline(image: np.ndarray, obstacle: np.ndarray, shore_or_sky: np.ndarray) -> np.ndarray:
    """The part of `shore_or_sky` that is sky, whatever its `obstacle` probability.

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


def reach_of_near_shore(below_horizon: np.ndarray) -> np.ndarray:
    """Where a shore may be, given its part `below_horizon`: a near one looks tall."""
    rows, depth = np.arange(len(below_horizon))[:, None], below_horizon.sum(axis=0)
    return (rows > below_horizon.argmax(axis=0) - TALLEST_SHORE * depth) & (rows >= TOP_ROWS) & (depth > 0)


def sure_sides(obstacle: np.ndarray, may_be_sky: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What is surely no sky and what surely is, given a rough `obstacle` mask."""
    solid = (obstacle | ~may_be_sky).view(np.uint8)
    ground = cv2.erode(solid, np.ones((2 * SURE_DEPTH + 1,) * 2, np.uint8)).view(bool) | ~may_be_sky
    reach = np.ones((SURE_ABOVE + SURE_BESIDE + 1, 2 * SURE_BESIDE + 1), np.uint8)
    near = cv2.dilate(obstacle.view(np.uint8), reach, anchor=(SURE_BESIDE, SURE_BESIDE)).view(bool)
    # A smooth patch of a wall looks like sky, but real sky is open to the top of the frame.
    _, gaps = cv2.connectedComponents(1 - solid)
    return ground, np.isin(gaps, gaps[0]) & ~near


def snap_to_contours(image: np.ndarray, ground: np.ndarray, sky: np.ndarray) -> np.ndarray:
    """Grow the `ground` up to the strongest contour between it and the `sky`.

    Features are coarse, so they fill the gaps between masts, and they take a hazy hill for sky. A watershed
    finds the best contour however faint it is.
    """
    seeds = np.where(ground, _OBSTACLE_SEED, sky * np.int32(_SKY_SEED))
    # OpenCV spends the outermost pixels on a boundary.
    padded = cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    return cv2.watershed(padded, np.pad(seeds, 1))[1:-1, 1:-1] != _SKY_SEED


def foot_of_shore(shore_or_sky: np.ndarray, water: np.ndarray) -> np.ndarray:
    """The part of `shore_or_sky` within LEAST_SHORE above `water`."""
    upwards = np.ones((LEAST_SHORE + 1, 1), np.uint8)
    return shore_or_sky & cv2.dilate(water.view(np.uint8), upwards, anchor=(0, 0)).view(bool)
