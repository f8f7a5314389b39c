"""The horizon as a curve across the frame."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial import Polynomial

from seascaffold.geometry.camera import Camera, Size

MAX_ROLL = 75  # degrees
_SAMPLES = 33
_GRID = 129
_TOLERANCE = 0.15  # pixels
_REACH = 4  # frame heights beyond the border; a horizon further out is kept there
_LEAST_DEPTH = 0.05  # a fisheye sees sideways, and behind
_MAX_DEGREE = 10
_ROUNDING_NOISE = 0.292  # pixels; rounding to whole rows alone has a deviation of 0.289


@dataclass(frozen=True, eq=False)
class Horizon:
    """Both arrays hold fractions of the frame's height, at evenly spaced x from border to border.

    So one horizon fits the frame at any size. `heights` leaves [0, 1] where the horizon is out of view.
    Within `band` above and below it, both water and sky are possible.
    An `estimated` horizon comes from the image alone, and not from a measurement.
    """

    heights: np.ndarray
    band: np.ndarray
    estimated: bool = False

    def rows(self, size: Size) -> np.ndarray:
        """The y of the horizon (width,) in the middle of each pixel column."""
        return _in_pixels(self.heights, size)

    def band_rows(self, size: Size) -> np.ndarray:
        """Half the height of the band (width,) in each pixel column."""
        return _in_pixels(self.band, size)

    def below(self, size: Size) -> np.ndarray:
        """The pixels (height, width) whose centre is below the horizon."""
        return np.arange(size[1])[:, None] + 0.5 > self.rows(size)


def _in_pixels(fractions: np.ndarray, size: Size) -> np.ndarray:
    width, height = size
    return height * np.interp(np.arange(width) + 0.5, np.linspace(0, width, len(fractions)), fractions)


def is_upright(down: np.ndarray) -> np.ndarray:
    """Whether gravity (..., 3) leaves the water at the bottom of the frame, as a `Horizon` needs it."""
    return np.degrees(np.arctan2(np.abs(down[..., 0]), down[..., 1])) < MAX_ROLL


def horizon_from_gravity(camera: Camera, down: np.ndarray, band_degrees: float) -> Horizon:
    """Where the camera's rays are level. `down` (3,) is in camera axes, and the camera `is_upright`."""
    rays = _ray_grid(camera)
    sines = rays @ (down / np.linalg.norm(down))
    margin = np.sin(np.radians(band_degrees))
    # Divided by depth, the level's residual is linear in y for a pinhole, so it extrapolates exactly.
    depth = rays[..., 2].clip(_LEAST_DEPTH)
    top, heights, bottom = (_zero_crossings((sines - sine) / depth) for sine in (-margin, 0, margin))
    step = _coarsest_step(heights * camera.size[1])
    return Horizon(heights[::step], np.abs(bottom - top)[::step] / 2)


def horizon_from_mask(mask: np.ndarray, field_of_view: float, band_degrees: float) -> Horizon:
    """The smooth curve through the boundary of a mask (height, width) that is non-zero below the horizon."""
    height, width = mask.shape
    x = np.linspace(0, width, _GRID)
    y = _trace(height - np.count_nonzero(mask, axis=0), height, x)
    band = straight_horizon((width, height), y[[0, -1]], field_of_view, band_degrees).band
    step = _coarsest_step(y)
    band = np.interp(x[::step], np.linspace(0, width, len(band)), band)
    return Horizon(np.clip(y[::step] / height, -_REACH, 1 + _REACH), band)


def straight_horizon(size: Size, ends: np.ndarray, field_of_view: float, band_degrees: float) -> Horizon:
    """The line whose y is `ends` (2,) at the left and right border, through a lens with no distortion."""
    camera = _pinhole(size, field_of_view)
    left, right = camera.rays(np.column_stack([(0, size[0]), ends]))
    return horizon_from_gravity(camera, np.cross(left, right), band_degrees)


_pinhole = lru_cache(maxsize=16)(Camera.from_field_of_view)


@lru_cache(maxsize=16)
def _ray_grid(camera: Camera) -> np.ndarray:
    """Rays (rows, columns, 3) through evenly spaced points from border to border."""
    x, y = (np.linspace(0, side, _GRID) for side in camera.size)
    points = np.stack(np.meshgrid(x, y), axis=-1)
    rays = camera.rays(points)
    found = np.linalg.norm(camera.project(rays) - points, axis=-1) < _TOLERANCE
    # Many calibrations fold back before the corners, where no ray then exists. Keep the last good stretch.
    distorted = (points - 0.5 - camera.matrix[:2, 2]) / camera.matrix.diagonal()[:2]
    radius = np.linalg.norm(distorted, axis=-1)
    last = np.unravel_index(np.argmax(radius * found), found.shape)
    depth = radius[last] * rays[last][2] / np.linalg.norm(rays[last][:2])
    beyond = np.insert(distorted[~found], 2, depth, axis=-1)
    rays[~found] = beyond / np.linalg.norm(beyond, axis=-1, keepdims=True)
    return rays


def _zero_crossings(values: np.ndarray) -> np.ndarray:
    """Where each rising column of (rows, columns) is zero, from 0 at the first row to 1 at the last."""
    rows, columns = values.shape
    cell = np.clip(np.count_nonzero(values < 0, axis=0) - 1, 0, rows - 2)
    before, after = values[cell, np.arange(columns)], values[cell + 1, np.arange(columns)]
    return np.clip((cell - before / np.maximum(after - before, 1e-12)) / (rows - 1), -_REACH, 1 + _REACH)


def _coarsest_step(y: np.ndarray) -> int:
    """How far the grid's columns can be thinned. Only a strongly bent curve needs more than `_SAMPLES`."""
    step = (_GRID - 1) // (_SAMPLES - 1)
    x = np.arange(_GRID)
    while np.abs(np.interp(x, x[::step], y[::step]) - y).max() > _TOLERANCE:
        step //= 2
    return step


def _trace(boundary: np.ndarray, height: int, x: np.ndarray) -> np.ndarray:
    """The y at `x` of a curve, given as a whole row in each column: 0 or `height` where it is out of view."""
    centres = np.arange(len(boundary)) + 0.5
    seen = (boundary > 0) & (boundary < height)
    if seen.sum() <= _MAX_DEGREE:
        return np.interp(x, centres, boundary)
    curve = _simplest_curve(centres[seen], boundary[seen])
    nearest = np.clip(x, *curve.domain)
    y = curve(nearest) + curve.deriv()(nearest) * (x - nearest)
    # A short stretch says little about the slope, so its tangent must not come back into view.
    rows = np.interp(x, centres, boundary)
    return np.clip(y, np.where(rows == height, height - 0.5, -np.inf), np.where(rows == 0, 0.5, np.inf))


def _simplest_curve(x: np.ndarray, rows: np.ndarray) -> Polynomial:
    for degree in range(1, _MAX_DEGREE + 1):
        curve, _ = Polynomial.fit(x, rows, degree, full=True)  # in full, a poor fit does not warn
        if np.std(curve(x) - rows) < _ROUNDING_NOISE:
            break
    return curve
