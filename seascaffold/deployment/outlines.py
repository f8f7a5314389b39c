"""From a class for each pixel to the water edge and separate obstacles."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, WATER
from seascaffold.datasets.images import size_of
from seascaffold.geometry.camera import Size

SHORE_WIDTH, STRETCH_WIDTH = 1 / 6, 1 / 3
"""Shares of the frame's width: the least that a shore spans, and the most that a boat before it does."""
STEP = 1 / 150
"""The share of the frame's height by which a boat's waterline lies below the shore's."""


class Outline(NamedTuple):
    """A box (4,), and the points (columns, 2) under each of its columns where the obstacle ends."""

    box: np.ndarray
    foot: np.ndarray


def find_water_edges(classes: np.ndarray) -> list[np.ndarray]:
    """Polylines (points, 2) along the far side of the water, wherever an obstacle and not the sky ends it."""
    tops = (classes == WATER).argmax(axis=0)
    columns = np.arange(len(tops))
    bounded = (tops > 0) & (classes[tops - 1, columns] == OBSTACLE)
    points = np.column_stack([columns + 0.5, tops]).astype(np.float32)
    return [cv2.approxPolyDP(points[run], 1, closed=False)[:, 0] for run in _runs(bounded) if len(run) > 1]


def find_outlines(obstacles: np.ndarray) -> Iterator[Outline]:
    """Each blob of a mask (height, width), and apart from a shore's, whatever stands out in front of it."""
    contours, nesting = cv2.findContours(obstacles.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    for number, contour in enumerate(contours):
        if nesting[0, number, 3] < 0:  # and so not a hole
            x, y, width, _ = cv2.boundingRect(contour)
            rows = np.zeros(width, np.int32)
            border = contour[:, 0].astype(np.int32)
            np.maximum.at(rows, border[:, 0] - x, border[:, 1] + 1)
            yield from _split(np.column_stack([x + np.arange(width) + 0.5, rows]), y, size_of(obstacles))


def _split(foot: np.ndarray, top: float, frame: Size) -> Iterator[Outline]:
    """A mask does not show how high a boat reaches before a shore, so its box starts at the shore's foot."""
    if len(foot) > max(SHORE_WIDTH * frame[0], 4):
        shore = _shoreline(foot[:, 1], round(min(STRETCH_WIDTH * frame[0], len(foot) / 2)))
        foot = foot.copy()
        for run in _runs(foot[:, 1] - shore > max(STEP * frame[1], 1)):
            yield _outline(foot[run], max(shore[run].min(), top))
            foot[run, 1] = shore[run].clip(top + 1)
    yield _outline(foot, top)


def _shoreline(rows: np.ndarray, width: int) -> np.ndarray:
    """`rows` without the downward bulges that are narrower than `width`, whichever way the line tilts."""
    lag = len(rows) // 4
    tilt = np.median(rows[lag:] - rows[:-lag]) / lag * np.arange(len(rows))
    return cv2.morphologyEx((rows - tilt)[None], cv2.MORPH_OPEN, np.ones((1, width | 1), np.uint8))[0] + tilt


def _outline(foot: np.ndarray, top: float) -> Outline:
    return Outline(np.array([foot[0, 0] - 0.5, top, foot[-1, 0] + 0.5, foot[:, 1].max()]).round(), foot)


def _runs(flags: np.ndarray) -> list[np.ndarray]:
    """The indices of each unbroken stretch of true values."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [np.arange(start, end) for start, end in changes.reshape(-1, 2)]
