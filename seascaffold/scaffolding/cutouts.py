"""Obstacles cut out of the labelled frames, to be pasted onto others."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.images import resize_image, size_of
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.labels import FULL_CERTAINTY, LabelFile

MARGIN = 3
"""Pixels kept around a box."""
SMALL_SHARE = 0.08
"""Of the frame's width and height, under which a box is small."""
WATER_SHARE, FILLED_SHARE, SPANNED_SHARE = 0.35, 0.25, 0.8
"""The least that a large box needs: of its rim, water; of its area and of each side, sure obstacle."""
OUTLINE_ODDS = 20
"""Against water and sky, from which a pixel is surely obstacle."""
LONGEST_SIDE = 128
"""Pixels. A larger cut-out is kept reduced."""
KEPT_CUTOUTS = 2000


@dataclass(frozen=True, eq=False)
class Cutout:
    """A box and a `margin`: colours (height, width, 3) less the rim's, certainties (., ., 3) and opacity."""

    contrast: np.ndarray
    certainty: np.ndarray
    opacity: np.ndarray
    margin: float
    large: bool

    def resized(self, zoom: float) -> Cutout:
        width, height = (max(round(side * zoom), 1) for side in size_of(self.contrast))
        contrast, certainty, opacity = (
            resize_image(plane, (width, height)) for plane in (self.contrast, self.certainty, self.opacity)
        )
        return Cutout(contrast, certainty, opacity, self.margin * zoom, self.large)


class Cutouts:
    """Of the `large` boxes, or of the small ones."""

    def __init__(
        self, frames: Frames, labels: LabelFile, annotations: Mapping[str, Annotation], *, large: bool
    ) -> None:
        self._frames, self._labels, self._annotations, self._large = frames, labels, annotations, large
        self._boxes = [
            (name, index)
            for name in labels.names
            for index, box in enumerate(annotations[name].boxes)
            if (box[2:] - box[:2] >= np.multiply(SMALL_SHARE, annotations[name].size)).any() == large
        ]
        self._cut = lru_cache(KEPT_CUTOUTS)(self._cut_out)

    def draw(self, random: np.random.Generator) -> Cutout | None:
        """None if the box that was drawn is of no use."""
        return self._cut(*self._boxes[random.integers(len(self._boxes))]) if self._boxes else None

    def _cut_out(self, name: str, index: int) -> Cutout | None:
        image, (certainty, allowed) = self._frames[name].image, self._labels.as_bytes(name)
        x0, y0, x1, y1 = pixel_boxes(self._annotations[name].resized(size_of(image)).boxes)[index]
        window = np.s_[max(y0 - MARGIN, 0) : y1 + MARGIN, max(x0 - MARGIN, 0) : x1 + MARGIN]
        patch = image[window].astype(np.float32)
        if size_of(patch) != (x1 - x0 + 2 * MARGIN, y1 - y0 + 2 * MARGIN):
            return None
        contrast, labels = patch - rim(patch).mean(axis=0), np.dstack(list(certainty[:, *window]))
        if self._large:
            return _by_outline(contrast, labels)
        alone = allowed[OBSTACLE][window].sum() <= (x1 - x0) * (y1 - y0) and not allowed[SKY][window].any()
        return Cutout(contrast, labels, _fading_box(patch.shape[:2]), MARGIN, large=False) if alone else None


def rim(patch: np.ndarray) -> np.ndarray:
    """(height, width, channels) -> the outermost pixels (pixels, channels)."""
    return np.vstack([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def _fading_box(shape: tuple[int, ...]) -> np.ndarray:
    """A small obstacle has no outline to trust, so it comes with its water, which fades over the margin."""
    return cv2.blur(np.pad(np.ones(np.subtract(shape, 2 * MARGIN - 2), np.float32), MARGIN - 1), (3, 3))


def _by_outline(contrast: np.ndarray, certainty: np.ndarray) -> Cutout | None:
    """None unless the labels outline the whole obstacle against water. Partial labels seldom do."""
    inside = certainty[MARGIN:-MARGIN, MARGIN:-MARGIN]
    sure = inside[..., OBSTACLE] / OUTLINE_ODDS > inside[..., [WATER, SKY]].max(axis=2)
    x, y, width, height = cv2.boundingRect(sure.view(np.uint8))
    whole = sure.mean() >= FILLED_SHARE and min(np.divide((height, width), sure.shape)) >= SPANNED_SHARE
    if not whole or (rim(certainty).argmax(axis=1) == WATER).mean() < WATER_SHARE:
        return None
    window = np.s_[y : y + height + 2 * MARGIN, x : x + width + 2 * MARGIN]
    opacity = cv2.blur(np.pad(sure, MARGIN).astype(np.float32), (3, 3))[window]
    obstacle = np.zeros_like(certainty[window])
    obstacle[..., OBSTACLE] = FULL_CERTAINTY
    cutout = Cutout(contrast[window], obstacle, opacity, MARGIN, large=True)
    return cutout.resized(min(LONGEST_SIDE / max(opacity.shape), 1))
