"""The segmentation classes, numbered as in MaSTr1325."""

import numpy as np

OBSTACLE, WATER, SKY = 0, 1, 2
UNKNOWN = 4
CLASS_NAMES = ("obstacle", "water", "sky")

PALETTE = np.array([(247, 195, 37), (41, 167, 224), (90, 75, 164)], np.uint8)
"""WaSR's RGB colour of each class."""


def paint(classes: np.ndarray) -> np.ndarray:
    """Classes (height, width) -> RGB (height, width, 3)."""
    return PALETTE.take(classes, axis=0)
