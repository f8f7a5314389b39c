"""Augmentation: obstacles from other frames, pasted onto a crop's water."""

from dataclasses import dataclass

import numpy as np

from seascaffold.datasets.classes import WATER
from seascaffold.datasets.images import size_of
from seascaffold.scaffolding.cutouts import MARGIN, Cutout, rim
from seascaffold.scaffolding.labels import FULL_CERTAINTY

SMALL_OCTAVES, LARGE_OCTAVES = (-0.3, 0.8), (-2.2, 0.5)
"""The least and most zoom, as powers of 2. A large obstacle also stands in for a ship on the horizon."""
MEAN_DEPTH = 24
"""Pixels below the far end of the water, for a small obstacle. A large one is as near as it looks tall."""


@dataclass(eq=False)
class Canvas:
    """A crop that pasting changes. `possible` (height, width) is 1 where an obstacle is allowed."""

    image: np.ndarray
    certainty: np.ndarray
    possible: np.ndarray
    boxes: np.ndarray

    def paste(self, cutout: Cutout, random: np.random.Generator, *, large: bool) -> None:
        """Somewhere on open water, if it fits there. Of a large obstacle, only the foot must be on it."""
        zoom = 2 ** random.uniform(*(LARGE_OCTAVES if large else SMALL_OCTAVES))
        cutout = cutout.resized(zoom)
        width, height = size_of(cutout.contrast)
        afloat = 1 if large else height
        water = (self.certainty[WATER] == FULL_CERTAINTY) & (self.possible == 0)
        x = random.integers(max(water.shape[1] - width, 1))
        bottom = water[:, x].argmax() + afloat + int(random.exponential(height if large else MEAN_DEPTH))
        y = bottom - height
        if y >= 0 and water[bottom - afloat : bottom, x : x + width].sum() == width * afloat:
            self._blend(cutout, np.s_[y:bottom, x : x + width], random.uniform(0.7, 1.1))
            box = np.array([x, y, x + width, bottom]) + MARGIN * zoom * np.array([1, 1, -1, -1])
            self.boxes = np.vstack([self.boxes, box])

    def _blend(self, cutout: Cutout, window: tuple[slice, slice], contrast: float) -> None:
        patch, opaque = self.image[window].astype(np.float32), cutout.opacity > 0.5
        pasted = rim(patch).mean(axis=0) + contrast * cutout.contrast
        self.image[window] = (patch + cutout.opacity[..., None] * (pasted - patch)).clip(0, 255).round()
        np.copyto(self.certainty[:, *window], cutout.certainty.transpose(2, 0, 1), where=opaque)
        self.possible[window] |= opaque
