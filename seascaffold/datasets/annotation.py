"""A frame's weak annotation."""

from dataclasses import dataclass

import numpy as np

from seascaffold.geometry.camera import Size


@dataclass(frozen=True, eq=False)
class Annotation:
    """Geometry in the continuous coordinates of an image of `size`: pixel (0, 0) spans 0 to 1.

    `water_edges` are polylines (points, 2) of x, y. `boxes` (boxes, 4) are x0, y0, x1, y1, as everywhere in
    the library; each lies inside the image and has an area.
    """

    size: Size
    water_edges: list[np.ndarray]
    boxes: np.ndarray

    def resized(self, size: Size) -> "Annotation":
        scale = np.divide(size, self.size)
        return Annotation(size, [edge * scale for edge in self.water_edges], self.boxes * np.tile(scale, 2))
