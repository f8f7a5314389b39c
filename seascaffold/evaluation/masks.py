"""Quick, exact operations on boolean masks (height, width)."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.datasets.truth import PixelBox


def crop(mask: np.ndarray, box: PixelBox) -> np.ndarray:
    """A view of the box. A negative bound counts from the far side, as in the official evaluator."""
    x0, y0, x1, y1 = box
    return mask[y0:y1, x0:x1]


def fill_boxes(boxes: Iterable[PixelBox], shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape, bool)
    for box in boxes:
        crop(mask, box)[:] = True
    return mask


def first_rows(mask: np.ndarray) -> np.ndarray:
    """The first set row (width,) of each column, or 0 where there is none."""
    return cv2.transpose(mask.view(np.uint8)).view(bool).argmax(axis=1)


def above(rows: np.ndarray, height: int) -> np.ndarray:
    """The pixels above each column's row."""
    return np.arange(height, dtype=np.int32)[:, None] < rows.astype(np.int32)


@dataclass(frozen=True, eq=False)
class Blobs:
    """Blob i has the label i + 1 in `labels` (height, width), `areas[i]` pixels, and the box `boxes[i]`.

    `order` lists the blobs by their first pixel, row by row.
    """

    labels: np.ndarray
    areas: np.ndarray
    boxes: np.ndarray
    order: list[int]


def find_blobs(mask: np.ndarray) -> Blobs:
    """The 8-connected components. Measuring their runs is several times quicker than OpenCV's statistics."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=8)
    steps = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False))
    rows, starts = np.divmod(steps[::2], mask.shape[1] + 1)
    lengths = steps[1::2] - steps[::2]
    blob_of_run = labels[rows, starts].astype(int) - 1
    low, high = np.full((count - 1, 2), max(mask.shape)), np.zeros((count - 1, 2), int)
    np.minimum.at(low, blob_of_run, np.column_stack([starts, rows]))
    np.maximum.at(high, blob_of_run, np.column_stack([starts + lengths, rows + 1]))
    order = np.unique(blob_of_run, return_index=True)[1].argsort().tolist()
    return Blobs(labels, np.bincount(blob_of_run, lengths), np.hstack([low, high]), order)


def dilate(mask: np.ndarray, radius: int) -> np.ndarray:
    """`cv2.dilate` by OpenCV's ellipse, on 64 pixels at a time and in time linear in the radius.

    The ellipse is a stack of centred rows. The mask is widened step by step, and is added, moved up or down,
    for each row of the ellipse that has the width reached.
    """
    height, width = mask.shape
    half_widths = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2).sum(axis=1) // 2
    packed = np.packbits(np.ascontiguousarray(mask), axis=1, bitorder="little")
    words_per_row = (width + radius) // 64 + 1
    widened = np.pad(packed, ((radius, radius), (0, 8 * words_per_row - packed.shape[1]))).view("<u8")
    dilated = np.zeros_like(widened[:height])
    for half_width in range(radius + 1):
        for row in np.flatnonzero(half_widths == half_width):
            dilated |= widened[row : row + height]
        _widen(widened.reshape(-1))
    return np.unpackbits(dilated.view(np.uint8), axis=1, count=width, bitorder="little").view(bool)


def _widen(words: np.ndarray) -> None:
    """Set both neighbours of each set bit. The padding keeps one row's bits from reaching the next."""
    to_next, to_previous = words[:-1] >> 63, words[1:] << 63
    words |= words << 1 | words >> 1
    words[1:] |= to_next
    words[:-1] |= to_previous


def erode(mask: np.ndarray, radius: int) -> np.ndarray:
    return ~dilate(~mask, radius)


def fill_polygon(mask: np.ndarray, corners: np.ndarray) -> None:
    """Set the pixels that `skimage.draw.polygon` gives for whole-numbered corners (points, 2) of x, y.

    Those are the corners, and each pixel whose ray to the right or left crosses an odd number of sides.
    """
    height, width = mask.shape
    sides = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
    sides = np.take_along_axis(sides, sides[:, :, 1:].argsort(axis=1), axis=1)
    for leftwards in (False, True):
        rows, columns = _crossings(sides, height, leftwards)
        toggles = np.sort(rows * width + columns.clip(0, width))
        inside = np.repeat(
            np.arange(len(toggles) + 1) % 2 == 1, np.diff(toggles, prepend=0, append=mask.size)
        )
        mask |= inside.reshape(mask.shape)
    x, y = corners[((corners >= 0) & (corners < (width, height))).all(axis=1)].T
    mask[y, x] = True


def _crossings(sides: np.ndarray, height: int, leftwards: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns at which a ray's count changes, for sides (sides, upper and lower end, x and y).

    A ray to the right counts a side's upper end but not its lower; a ray to the left does the reverse.
    """
    first, stop = (sides[:, :, 1] + leftwards).clip(0, height).T
    counts = stop - first
    rows = np.arange(counts.sum()) + np.repeat(stop - counts.cumsum(), counts)
    x0, y0, x1, y1 = np.repeat(sides.reshape(-1, 4), counts, axis=0).T
    whole, remainder = np.divmod((x1 - x0) * (rows - y0), y1 - y0)
    return rows, x0 + whole + (leftwards | (remainder > 0))
