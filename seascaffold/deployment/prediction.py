"""What a model makes of one frame. Coordinates are continuous pixels of that frame."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from seascaffold.geometry.horizon import Horizon


@dataclass(frozen=True)
class Obstacle:
    """`box` is x0, y0, x1, y1. Only a detector gives a `score`.

    `bearing` is that of the middle, in degrees to starboard of the bow. `range` is that of the nearest part,
    in metres, and `least_range` is what it would be with the horizon at the top of its band.
    """

    label: str
    box: list[float]
    score: float | None = None
    bearing: float | None = None
    range: float | None = None
    least_range: float | None = None


@dataclass(frozen=True)
class WaterEdge:
    """A polyline of x, y, with a bearing and a range for each point."""

    points: list[list[float]]
    bearings: list[float | None] | None = None
    ranges: list[float | None] | None = None


@dataclass(frozen=True, eq=False)
class Prediction:
    """Only a segmenter gives `classes` (height, width) and `water_edges`."""

    obstacles: list[Obstacle]
    water_edges: list[WaterEdge]
    classes: np.ndarray | None
    horizon: Horizon | None

    @property
    def horizon_kind(self) -> str | None:
        return None if self.horizon is None else "estimated" if self.horizon.estimated else "measured"

    def record(self) -> dict[str, Any]:
        """All but the pixels, for JSON."""
        return {
            "horizon": self.horizon_kind,
            "water_edges": list(map(vars, self.water_edges)),
            "obstacles": list(map(vars, self.obstacles)),
        }


def rounded(value: float | np.ndarray, decimals: int = 2) -> float | None:
    return None if math.isnan(value) else round(float(value), decimals)
