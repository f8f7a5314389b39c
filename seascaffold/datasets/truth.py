"""What a frame is scored against."""

from dataclasses import dataclass

import numpy as np

from seascaffold.geometry.camera import Camera, Size

PixelBox = tuple[int, int, int, int]
"""x0, y0, x1, y1 in whole pixels; x1 and y1 are excluded."""


@dataclass(frozen=True)
class Obstacle:
    """`area` is as annotated, usually the box's. A `negative` box is a region not to judge.

    `coverage` is the share of the box that the object fills, and `share_on_land` the share of the object
    that lies above the water edge.
    """

    box: PixelBox
    area: float
    negative: bool = False
    coverage: float | None = None
    share_on_land: float = 0.0


@dataclass(frozen=True, eq=False)
class View:
    """The angles are the camera's, in degrees: roll is positive with its right side down, and pitch when it
    looks down. An `official` view is projected as MODS does it, even where the lens model folds back.
    """

    camera: Camera
    roll: float
    pitch: float
    official: bool = True


@dataclass(frozen=True, eq=False)
class FrameTruth:
    """Geometry in the pixels of `size`. There is no `view` without a calibration and an attitude.

    `water_edges` are polylines (points, 2) of x, y; y is NaN where only the columns are known. Only an
    `exhaustive` frame has all its obstacles annotated.
    """

    size: Size
    view: View | None
    water_edges: list[np.ndarray]
    obstacles: list[Obstacle]
    exhaustive: bool = True
