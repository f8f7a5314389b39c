"""A frame's weak annotation."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seascaffold.datasets.versioned import read_json, write_json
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

    def resized(self, size: Size) -> Annotation:
        scale = np.divide(size, self.size)
        return Annotation(size, [edge * scale for edge in self.water_edges], self.boxes * np.tile(scale, 2))


def write_annotations(path: Path, annotations: Mapping[str, Annotation]) -> None:
    write_json(path, {"frames": {name: vars(annotation) for name, annotation in annotations.items()}})


def read_annotations(path: Path) -> dict[str, Annotation]:
    """The reviewed frames, of both splits."""
    stored = read_json(
        path,
        size=tuple,
        water_edges=lambda edges: [np.array(edge, float) for edge in edges],
        boxes=lambda boxes: np.array(boxes, float).reshape(-1, 4),
    )
    return {name: Annotation(**entry) for name, entry in stored["frames"].items()}
