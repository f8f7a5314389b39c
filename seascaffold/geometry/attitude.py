"""Where the camera points.

Boat axes are x forward, y starboard, z down; world axes are north, east, down. Angles are in degrees:
roll is positive with starboard down, pitch with the bow up, and yaw towards starboard.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

_CAMERA_TO_FORWARD_RIGHT_DOWN = Rotation.from_matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]])


def rotation_from_angles(roll: ArrayLike, pitch: ArrayLike, yaw: ArrayLike = 0.0) -> Rotation:
    """The boat's attitude in the world, or the camera's mounting on the boat."""
    return Rotation.from_euler("ZYX", np.stack(np.broadcast_arrays(yaw, pitch, roll), axis=-1), degrees=True)


def camera_to_world(attitude: Rotation, mounting: Rotation) -> Rotation:
    return attitude * mounting * _CAMERA_TO_FORWARD_RIGHT_DOWN


def down_in_camera(attitude: Rotation, mounting: Rotation) -> np.ndarray:
    """The direction of gravity (..., 3) in camera axes."""
    return camera_to_world(attitude, mounting).inv().apply([0, 0, 1])
