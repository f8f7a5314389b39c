"""Where in a frame the detector looks. A window is a box, and stands for the pixels in it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.datasets.images import resize_image
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon

TILE_OVERLAP = 0.25
BOX_MARGIN = 1.25
PADDING = (114, 114, 114)


def square_side(frame: Size, share: float) -> int:
    """The paper's 360 px are a third of its 1080 rows."""
    return max(round(min(frame) * share), 1)


def horizon_squares(frame: Size, horizon: Horizon | None, side: int) -> np.ndarray:
    """Squares (., 4) side by side from border to border, centred on the horizon or on the middle row."""
    x = _centres(frame[0], side, overlap=0)
    y = horizon.rows(frame)[x.astype(int)] if horizon else np.full(len(x), frame[1] / 2)
    return squares(np.column_stack([x, y]), side, frame)


def full_height_squares(frame: Size) -> np.ndarray:
    """Two (2, 4), one at each end; more where the frame is too long for two to overlap."""
    return tiles(frame, min(frame), overlap=0.1)


def box_square(box: np.ndarray, frame: Size, side: int) -> np.ndarray:
    """A square (4,) that holds the whole box: of the usual side, of the frame's height, or as needed."""
    extent = (box[2:] - box[:2]).max()
    fitting = side if BOX_MARGIN * extent <= side else max(min(frame), math.ceil(extent) + 2)
    return squares((box[:2] + box[2:])[None] / 2, fitting, frame)[0]


def tiles(frame: Size, side: int, overlap: float = TILE_OVERLAP) -> np.ndarray:
    """Squares (., 4) that cover the frame."""
    x, y = np.meshgrid(*(_centres(extent, side, overlap) for extent in frame))
    return squares(np.column_stack([x.ravel(), y.ravel()]), side, frame)


def squares(centres: np.ndarray, side: int, frame: Size) -> np.ndarray:
    """Whole-pixel squares (., 4) at `centres` (., 2), moved to show as much of the frame as they can."""
    slack = np.subtract(frame, side)
    corners = np.clip(np.round(centres - side / 2), np.minimum(slack, 0), np.maximum(slack, 0))
    return np.hstack([corners, corners + side]).astype(int)


def _centres(extent: int, side: int, overlap: float) -> np.ndarray:
    count = math.ceil(max(extent - side, 0) / (side * (1 - overlap))) + 1
    return np.linspace(side / 2, extent - side / 2, count)


def cut(image: np.ndarray, window: np.ndarray, size: Size) -> np.ndarray:
    """The window's pixels at `size`, padded where it leaves the image."""
    x0, y0, x1, y1 = window.tolist()
    inside = image[max(y0, 0) : y1, max(x0, 0) : x1]
    outside = max(-y0, 0), max(y1 - image.shape[0], 0), max(-x0, 0), max(x1 - image.shape[1], 0)
    return resize_image(cv2.copyMakeBorder(inside, *outside, cv2.BORDER_CONSTANT, value=PADDING), size)


@dataclass(frozen=True)
class Tiling:
    """How a detector sees frames: squares of `side` times the frame's height, at `size`.

    With `whole_frames`, it sees each frame in one piece, at the scale of those squares.
    """

    side: float
    size: Size
    whole_frames: bool

    def cover(self, frame: Size) -> np.ndarray:
        """The windows (., 4) to run on: small ones for small boxes, and large ones for the rest."""
        if self.whole_frames:
            return np.array([[0, 0, *frame]])
        small, middling = (tiles(frame, square_side(frame, share)) for share in (self.side, self.side**0.5))
        return np.vstack([small, middling, full_height_squares(frame), tiles(frame, max(frame))])
