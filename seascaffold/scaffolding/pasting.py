"""Augmentation: small obstacles from other frames, pasted onto a crop's water."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.images import size_of
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.labels import LabelFile

MARGIN = 3
"""Pixels of water kept around a box, over which it fades out."""
LARGEST_SHARE = 0.08
"""Of the frame's width and height."""
MEAN_DEPTH = 24
"""Pixels below the far end of the water. Most obstacles are distant."""
KEPT_CUTOUTS = 2000


@dataclass(frozen=True, eq=False)
class Cutout:
    """A box and its margin: colours (height, width, 3) less those of the water, and certainties (., ., 3)."""

    contrast: np.ndarray
    certainty: np.ndarray


class Cutouts:
    def __init__(self, frames: Frames, labels: LabelFile, annotations: Mapping[str, Annotation]) -> None:
        self._frames, self._labels, self._annotations = frames, labels, annotations
        self._small = [
            (name, index)
            for name in labels.names
            for index, box in enumerate(annotations[name].boxes)
            if (box[2:] - box[:2] < np.multiply(LARGEST_SHARE, annotations[name].size)).all()
        ]
        self._cut = lru_cache(KEPT_CUTOUTS)(self._cut_out)

    def draw(self, random: np.random.Generator) -> Cutout | None:
        return self._cut(*self._small[random.integers(len(self._small))]) if self._small else None

    def _cut_out(self, name: str, index: int) -> Cutout | None:
        """None unless open water surrounds the box."""
        image, (certainty, allowed) = self._frames[name].image, self._labels.as_bytes(name)
        x0, y0, x1, y1 = pixel_boxes(self._annotations[name].resized(size_of(image)).boxes)[index]
        window = np.s_[max(y0 - MARGIN, 0) : y1 + MARGIN, max(x0 - MARGIN, 0) : x1 + MARGIN]
        patch = image[window].astype(np.float32)
        whole = size_of(patch) == (x1 - x0 + 2 * MARGIN, y1 - y0 + 2 * MARGIN)
        if not whole or allowed[OBSTACLE][window].sum() > (x1 - x0) * (y1 - y0) or allowed[SKY][window].any():
            return None
        return Cutout(patch - _water_behind(patch), np.dstack([plane[window] for plane in certainty]))


def paste(
    cutout: Cutout, image: np.ndarray, certainty: np.ndarray, water: np.ndarray, random: np.random.Generator
) -> np.ndarray | None:
    """Change `image` and `certainty` (3, height, width) somewhere on `water`; the new box, if it fitted."""
    zoom = 2 ** random.uniform(-0.3, 0.8)
    width, height = (round(side * zoom) for side in size_of(cutout.contrast))
    x = random.integers(max(water.shape[1] - width, 1))
    y = water[:, x].argmax() + int(random.exponential(MEAN_DEPTH))
    window = np.s_[y : y + height, x : x + width]
    if water[window].sum() < width * height:
        return None
    inside = np.pad(np.ones(np.subtract(cutout.contrast.shape[:2], 2 * MARGIN - 2), np.float32), MARGIN - 1)
    opacity = cv2.resize(cv2.blur(inside, (3, 3)), (width, height))[..., None]
    patch = image[window].astype(np.float32)
    pasted = _water_behind(patch) + random.uniform(0.7, 1.1) * cv2.resize(cutout.contrast, (width, height))
    image[window] = (patch + opacity * (pasted - patch)).clip(0, 255).round()
    certainty[:, *window] = cv2.resize(cutout.certainty, (width, height)).transpose(2, 0, 1)
    margin = MARGIN * zoom
    return np.array([x + margin, y + margin, x + width - margin, y + height - margin])


def _water_behind(patch: np.ndarray) -> np.ndarray:
    """The mean colour of the patch's rim."""
    return np.vstack([patch[0], patch[-1], patch[:, 0], patch[:, -1]]).mean(axis=0)
