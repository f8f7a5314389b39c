"""Which reading of an IMU log's columns makes the horizon move as it does in the frames."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.geometry.attitude import down_in_camera, rotation_from_angles

_FEWEST_FRAMES = 5
# Another reading wins if the log as written misses by this many times as much, and by these degrees more.
_FACTOR, _MARGIN = 1.4, 0.15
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


def better_reading(
    attitude: Rotation, mounting: Rotation, rays: list[np.ndarray]
) -> tuple[Reading, float, float] | None:
    """A reading that fits clearly better, with its misfit in degrees and that of the log as written.

    `rays` has, for each attitude, directions (points, 3) in camera axes that are about level.
    """
    if len(rays) < _FEWEST_FRAMES:
        return None
    frame = np.repeat(np.arange(len(rays)), [len(each) for each in rays])
    directions = np.vstack(rays)
    misfits = {
        reading: _misfit(directions, down_in_camera(reading.apply(attitude), mounting)[frame])
        for reading in _READINGS
    }
    # An axis that hardly moves fits with either sign, so each step must earn its place.
    best = min(misfits, key=lambda reading: misfits[reading] * (1 + 0.05 * len(reading.steps())))
    written = misfits[Reading()]
    if written > max(_FACTOR * misfits[best], misfits[best] + _MARGIN):
        return best, misfits[best], written
    return None


def _misfit(rays: np.ndarray, down: np.ndarray) -> float:
    """The rays' mean distance from level, after the roll and pitch of the mounting that suit them best."""
    sines, terms = np.sum(rays * down, axis=1), rays[:, [0, 2]]
    residuals = np.ones_like(sines)
    for _ in range(5):  # towards the least absolute residuals, which a near shore hardly moves
        weighted = terms.T / np.maximum(np.abs(residuals), _NOISE)
        residuals = sines - terms @ np.linalg.lstsq(weighted @ terms, weighted @ sines)[0]
    return float(np.degrees(np.abs(residuals).mean()))
