"""Lines across a frame, as their y in a few columns.

The unit is a pixel of a frame 512 wide, so that one tolerance fits every size. Through a lens of 65°,
7 of them are a degree.
"""

import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon

WIDTH = 512
X = np.arange(4.0, WIDTH, 8)

# Beyond the horizon's band: how far a sloppy label goes, and from where on it is plainly wrong.
SLOPPY, GROSS = 7, 15


def unit(size: Size) -> float:
    """In the frame's own pixels."""
    return size[0] / WIDTH


def horizon_rows(horizon: Horizon, size: Size, x: np.ndarray = X) -> tuple[np.ndarray, np.ndarray]:
    """Its y, and half the height of its band."""
    heights, band = (
        np.interp(x, np.linspace(0, WIDTH, len(values)), values) * size[1] / unit(size)
        for values in (horizon.heights, horizon.band)
    )
    return heights, band


def edge_rows(annotation: Annotation | None) -> np.ndarray:
    """The lowest water edge, as in the constraints. It is NaN where there is none."""
    if not annotation or not annotation.water_edges:
        return np.full(len(X), np.nan)
    segments = np.vstack([np.hstack([edge[:-1], edge[1:]]) for edge in annotation.water_edges])
    x0, y0, x1, y1 = segments.T[..., None] / unit(annotation.size)
    crosses = (x0 <= X) != (x1 <= X)
    return np.fmax.reduce(y0 + (y1 - y0) * (X - x0) / np.where(crosses, x1 - x0, np.nan))
