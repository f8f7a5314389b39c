"""Where the camera points.

Boat axes are x forward, y starboard, z down; world axes are north, east, down. Angles are in degrees:
roll is positive with starboard down, pitch with the bow up, and yaw towards starboard.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation, Slerp

_CAMERA_TO_FORWARD_RIGHT_DOWN = Rotation.from_matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]])
_SAME_TIME = 1e-6  # seconds; a float holds today's Unix time to a quarter of this


def rotation_from_angles(roll: ArrayLike, pitch: ArrayLike, yaw: ArrayLike = 0.0) -> Rotation:
    """The boat's attitude in the world, or the camera's mounting on the boat."""
    return Rotation.from_euler("ZYX", np.stack(np.broadcast_arrays(yaw, pitch, roll), axis=-1), degrees=True)


def camera_to_world(attitude: Rotation, mounting: Rotation) -> Rotation:
    return attitude * mounting * _CAMERA_TO_FORWARD_RIGHT_DOWN


def down_in_camera(attitude: Rotation, mounting: Rotation) -> np.ndarray:
    """The direction of gravity (..., 3) in camera axes."""
    return camera_to_world(attitude, mounting).inv().apply([0, 0, 1])


def attitude_at(
    times: np.ndarray, log_times: np.ndarray, log: Rotation, max_gap: float
) -> tuple[np.ndarray, Rotation]:
    """Which `times` the log covers, and the attitude at each of those. `log_times` rise strictly.

    A time is covered when it meets a sample, or lies between two that are at most `max_gap` apart.
    """
    padded = np.concatenate([[-np.inf], log_times, [np.inf]])
    before = padded[np.searchsorted(padded, times + _SAME_TIME) - 1]
    after = padded[np.searchsorted(padded, times - _SAME_TIME)]
    covered = after - before <= max_gap + _SAME_TIME
    return covered, Slerp(log_times, log)(np.clip(times[covered], log_times[0], log_times[-1]))
