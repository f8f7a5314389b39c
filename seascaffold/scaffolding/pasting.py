"""Augmentation: obstacles from other frames, pasted onto a crop's water."""

from dataclasses import dataclass

import numpy as np

from seascaffold.datasets.classes import WATER
from seascaffold.datasets.images import size_of
from seascaffold.scaffolding.cutouts import Cutout, rim
from seascaffold.scaffolding.labels import FULL_CERTAINTY

SMALL_OCTAVES, LARGE_OCTAVES = (-0.3, 0.8), (-2.2, 0.5)
"""The least and most zoom, as powers of 2. A large obstacle also stands in for a ship on the horizon."""
MEAN_DEPTH = 24
"""Pixels below the far end of the water, for a small obstacle. A large one is as near as it looks tall."""


@dataclass(eq=False)
class Canvas:
    """A crop that pasting changes. An obstacle is allowed where `possible` (height, width) is 1."""

    image: np.ndarray
    certainty: np.ndarray
    possible: np.ndarray
    valid: np.ndarray
    boxes: np.ndarray

    def paste(self, cutout: Cutout, random: np.random.Generator) -> None:
        """At a random size and place, if it fits there."""
        cutout = cutout.resized(2 ** random.uniform(*(LARGE_OCTAVES if cutout.large else SMALL_OCTAVES)))
        sides = np.subtract(size_of(cutout.contrast), 2 * cutout.margin)
        opaque = cutout.opacity > 0.5
        if sides.min() >= 1 and opaque.any() and (window := self._place(cutout, random)):
            patch = self.image[window].astype(np.float32)
            pasted = rim(patch).mean(axis=0) + random.uniform(0.7, 1.1) * cutout.contrast
            self.image[window] = (patch + cutout.opacity[..., None] * (pasted - patch)).clip(0, 255).round()
            np.copyto(self.certainty[:, *window], cutout.certainty.transpose(2, 0, 1), where=opaque)
            self.possible[window] |= opaque
            corner = np.add((window[1].start, window[0].start), cutout.margin)
            self.boxes = np.vstack([self.boxes, [*corner, *(corner + sides)]])

    def _place(self, cutout: Cutout, random: np.random.Generator) -> tuple[slice, slice] | None:
        """A small obstacle needs open water all around, and a large one only at its foot."""
        width, height = size_of(cutout.contrast)
        wet_rows, mean_depth = (int(cutout.margin) + 1, height) if cutout.large else (height, MEAN_DEPTH)
        water = (self.certainty[WATER] == FULL_CERTAINTY) & (self.possible == 0)
        x = random.integers(max(water.shape[1] - width, 1))
        bottom = water[:, x].argmax() + wet_rows + int(random.exponential(mean_depth))
        window = np.s_[bottom - height : bottom, x : x + width]
        fits = bottom >= height and self.valid[window].sum() == width * height
        return window if fits and water[window][-wet_rows:].all() else None
