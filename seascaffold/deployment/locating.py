"""Bearings and ranges for what a model has found."""

from dataclasses import dataclass, replace

import numpy as np

from seascaffold.deployment.prediction import Obstacle, WaterEdge, rounded
from seascaffold.geometry.ranging import Viewpoint, water_range

NEAREST_SHARE = 0.15
"""Of a foot's columns. The very nearest would be the one that the mask's rounding flatters most."""
MOST_COLUMNS = 0.01
"""The limit on those columns as a share of the frame's width, so that a shore's nearest point counts."""
OVERHANG = 0.15
"""The share of a box's width by which a hull overhangs its waterline, at each end."""


@dataclass(frozen=True)
class Locator:
    """`band` is the doubt about the horizon in degrees. Without a `camera_height` there are no ranges."""

    viewpoint: Viewpoint
    band: float
    camera_height: float | None

    def obstacle(self, obstacle: Obstacle, foot: np.ndarray | None) -> Obstacle:
        """`foot` (columns, 2) is the lower border of its mask, if it has one."""
        x0, _, x1, y1 = obstacle.box
        if foot is None:
            # A tilted waterline touches the bottom of its box at one end, and the other end is open water.
            ends = np.column_stack([x0 + (x1 - x0) * np.array([OVERHANG, 1 - OVERHANG]), [y1, y1]])
            dip, middle = self.viewpoint.dips(ends).min(), ends.mean(axis=0)
        else:
            dips = np.sort(self.viewpoint.dips(foot))
            dip = dips[-1 - int(min(NEAREST_SHARE * len(foot), MOST_COLUMNS * self.viewpoint.frame[0]))]
            middle = np.array([(x0 + x1) / 2, foot[len(foot) // 2, 1]])
        nearest, least = self._ranges(dip + np.array([0, self.band]))
        return replace(
            obstacle, bearing=rounded(self.viewpoint.bearings(middle)), range=nearest, least_range=least
        )

    def water_edge(self, edge: WaterEdge) -> WaterEdge:
        points = np.array(edge.points)
        bearings = list(map(rounded, self.viewpoint.bearings(points)))
        return replace(edge, bearings=bearings, ranges=self._ranges(self.viewpoint.dips(points)))

    def _ranges(self, dips: np.ndarray) -> list[float | None]:
        return list(map(rounded, water_range(dips, self.camera_height or np.nan)))
