"""What every annotation format is read into."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

Kind = Literal["box", "line", "area", "points"]


@dataclass(frozen=True, eq=False)
class Shape:
    """`points` (points, 2) are x, y. A box has two or more of its corners.

    COCO and YOLO may give the `outline` that a box was put around. A `crowd` is no single object.
    """

    kind: Kind
    label: str
    points: np.ndarray
    score: float | None = None
    outline: np.ndarray | None = None
    crowd: bool = False

    def __post_init__(self) -> None:
        if not self.points.size or not np.isfinite(self.points).all():
            raise ValueError(f"a shape labelled {self.label!r} has no points, or one that is not a number")


@dataclass(frozen=True, eq=False)
class Sheet:
    """What a file says of one image, which has one of the `names`: the first that exists.

    Coordinates are in an image of `size`, or in the frame's own pixels if that is None. A `relative` sheet's
    are fractions. A sheet without shapes is not `reviewed` if its tool also lists images that nobody opened.
    """

    file: Path
    names: list[str]
    shapes: list[Shape]
    size: tuple[float, float] | None = None
    relative: bool = False
    reviewed: bool = False
    proposed: bool = False
    tags: list[str] = field(default_factory=list)
    mask: Path | None = None

    @property
    def place(self) -> str:
        return f"{self.file}, {self.names[0]}"


@dataclass(frozen=True)
class Export:
    """The sheets that one source has in one format. `offered` are the labels that its task had."""

    source: Path
    sheets: list[Sheet]
    notes: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)


def points_of(values: ArrayLike) -> np.ndarray:
    return np.array(values, float).reshape(-1, 2)


def turned_box(low: ArrayLike, high: ArrayLike, degrees: float, pivot: ArrayLike | None = None) -> np.ndarray:
    """The corners (4, 2) of a box that is turned clockwise about `pivot`, or else about its middle."""
    (x0, y0), (x1, y1) = points_of(low)[0], points_of(high)[0]
    corners = points_of([x0, y0, x1, y0, x1, y1, x0, y1])
    if not degrees:
        return corners
    centre = corners.mean(axis=0) if pivot is None else np.asarray(pivot)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return centre + (corners - centre) @ np.array([[cos, sin], [-sin, cos]])


def ellipse_box(centre: ArrayLike, radii: ArrayLike, degrees: float = 0) -> np.ndarray:
    """The corners (2, 2) of the upright box around an ellipse."""
    (x, y), middle = np.array(radii, float), np.array(centre, float)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    reach = np.hypot([x * cos, x * sin], [y * sin, y * cos])
    return np.array([middle - reach, middle + reach])


def stated_size(width: str | float | None, height: str | float | None) -> tuple[float, float] | None:
    """A side that is absent or 0 is unknown."""
    sides = float(width or 0), float(height or 0)
    return sides if all(side > 0 for side in sides) else None
