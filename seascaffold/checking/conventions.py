"""Which reading of an IMU log's columns makes the horizon move as it does in the frames."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.geometry.attitude import down_in_camera, rotation_from_angles

_LEAST_CHANGE = 0.4  # degrees by which two readings must differ for the choice to matter
_SHORE_BELOW = 0.05  # the cost of a shore below the horizon, where one above it costs 0.95
_NOISE = 0.002  # radians; smaller residuals weigh no more in a fit


@dataclass(frozen=True)
class Reading:
    """Signs apply to the columns as they are headed, before they are swapped."""

    radians: bool = False
    swapped: bool = False
    roll_sign: int = 1
    pitch_sign: int = 1

    def apply(self, attitude: Rotation) -> Rotation:
        _, pitch, roll = attitude.as_euler("ZYX", degrees=True).T * (180 / np.pi if self.radians else 1)
        angles = roll * self.roll_sign, pitch * self.pitch_sign
        return rotation_from_angles(*(angles[::-1] if self.swapped else angles))

    def steps(self) -> list[str]:
        """What turns the log into this reading."""
        needed = {
            "head its angles 'roll (rad)' and so on": self.radians,
            "negate roll": self.roll_sign < 0,
            "negate pitch": self.pitch_sign < 0,
            "swap roll and pitch": self.swapped,
        }
        return [step for step, is_needed in needed.items() if is_needed]


_READINGS = [Reading(*choice) for choice in product((False, True), (False, True), (1, -1), (1, -1))]


class Sighting(NamedTuple):
    """Directions (points, 3) in camera axes: to the horizon, or to a shore, which may be nearer."""

    rays: np.ndarray
    is_shore: np.ndarray


def best_reading(attitude: Rotation, mounting: Rotation, frames: list[Sighting]) -> tuple[Reading, float]:
    """With how many times better it fits the frames than the log as written does."""
    counts = np.array([len(frame.rays) for frame in frames])
    owner, rays = np.repeat(np.arange(len(frames)), counts), np.vstack([frame.rays for frame in frames])
    below = np.where(np.hstack([frame.is_shore for frame in frames]), _SHORE_BELOW, 0.5)
    costs = np.array([1 - below, below]) / counts[owner]
    downs = {reading: down_in_camera(reading.apply(attitude), mounting) for reading in _READINGS}
    misfits = {reading: _misfit(rays, down[owner], costs) for reading, down in downs.items()}
    # An axis that hardly moves fits with either sign, so each step must earn its place.
    best = min(misfits, key=lambda reading: misfits[reading] * (1 + 0.05 * len(reading.steps())))
    if np.linalg.norm(np.std(downs[best] - downs[Reading()], axis=0)) < np.radians(_LEAST_CHANGE):
        return Reading(), 1
    return best, misfits[Reading()] / misfits[best]


def _misfit(rays: np.ndarray, down: np.ndarray, costs: np.ndarray) -> float:
    """How far from level the rays are, with the roll and pitch of the mounting that suit them best.

    `costs` (2, points) weigh a ray above level, and one below. It is a quantile regression, by reweighting.
    """
    sines, terms = np.sum(rays * down, axis=1), rays[:, [0, 2]]
    residuals = np.ones_like(sines)
    for _ in range(8):
        weighted = terms.T * np.where(residuals < 0, *costs) / np.maximum(np.abs(residuals), _NOISE)
        residuals = sines - terms @ np.linalg.lstsq(weighted @ terms, weighted @ sines)[0]
    return float(np.where(residuals < 0, *costs) @ np.maximum(np.abs(residuals), _NOISE / 10))
