"""Weak annotations from dense masks."""

import re
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, SKY, UNKNOWN, WATER
from seascaffold.datasets.images import read_mask, size_of
from seascaffold.datasets.layouts.pictures import pictures_in
from seascaffold.errors import InputError
from seascaffold.importing.formats.sheets import Export, Shape, Sheet, points_of
from seascaffold.progress import progress

_LEAST_PIXELS = 4
_SEAM = 1 / 40  # of the height: the most unknown rows between a shore and its water


def read_masks(folder: Path) -> Export:
    masks = pictures_in(folder)
    if not masks:
        raise InputError(f"--masks {folder} holds no image. Give a folder of PNG files.")
    return Export(folder, [_sheet(stem, path) for stem, path in progress(masks.items(), "masks")])


def _sheet(stem: str, path: Path) -> Sheet:
    mask = read_mask(path)
    if (
        np.isin(mask, (OBSTACLE, WATER, SKY, UNKNOWN, 255), invert=True).any()
        or not np.isin(mask, (WATER, SKY)).any()
    ):
        raise InputError(
            f"{path} is not a mask of 0 (obstacle), 1 (water), 2 (sky) and 4 (unknown). Convert it."
        )
    names = [stem, re.sub(r"(m|[-_](mask|label|seg))$", "", stem)]
    return Sheet(path, names, weak_shapes(mask), size_of(mask), reviewed=True, mask=path)


def weak_shapes(mask: np.ndarray) -> list[Shape]:
    """An edge where the water begins under a shore, and a box around every other obstacle."""
    height, width = mask.shape
    rows, water = np.arange(height)[:, None], mask == WATER
    first_water = np.where(water.any(axis=0), water.argmax(axis=0), height)
    shore = _wide_or_cut_off(mask == OBSTACLE) & (rows < first_water)
    foot = np.where(shore, rows + 1, -height).max(axis=0)
    columns = np.flatnonzero(first_water - foot <= _SEAM * height)
    shapes = []
    for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1) if len(columns) else []:
        y = (foot[run] + first_water[run]) / 2
        line = np.vstack([(run[0], y[0]), np.column_stack([run + 0.5, y]), (run[-1] + 1, y[-1])])
        simplified = cv2.approxPolyDP(line.astype(np.float32), width / 1000, closed=False)
        shapes.append(Shape("line", "water_edge", points_of(simplified)))
    afloat = (mask == OBSTACLE) & ~(shore & np.isin(np.arange(width), columns))
    _, _, stats, _ = cv2.connectedComponentsWithStats(afloat.view(np.uint8))
    boxes = stats[1:][stats[1:, cv2.CC_STAT_AREA] >= _LEAST_PIXELS, :4]
    return shapes + [Shape("box", "", points_of(box).cumsum(axis=0)) for box in boxes]


def _wide_or_cut_off(obstacles: np.ndarray) -> np.ndarray:
    """The obstacles that may be land: they reach a side of the frame, or span a third of it."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(obstacles.view(np.uint8))
    left, span, width = stats[:, cv2.CC_STAT_LEFT], stats[:, cv2.CC_STAT_WIDTH], obstacles.shape[1]
    return obstacles & ((left == 0) | (left + span == width) | (span > width / 3))[parts]
