"""Where on flat water a point of the image lies."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.geometry.attitude import camera_to_world
from seascaffold.geometry.camera import Camera, Size
from seascaffold.geometry.horizon import Horizon

MAX_RANGE = 1000  # metres; further out, the Earth's curve matters


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A camera at one moment, with gravity `down` (3,) in its axes. Points (..., 2) are in `frame` pixels."""

    camera: Camera
    frame: Size
    mounting: Rotation
    down: np.ndarray

    def bearings(self, points: np.ndarray) -> np.ndarray:
        """Degrees (...) from the bow in the level plane, positive to starboard."""
        bow = camera_to_world(Rotation.identity(), self.mounting).inv().apply([1, 0, 0])
        starboard = np.cross(self.down, bow)
        rays = self._rays(points)
        return np.degrees(np.arctan2(rays @ starboard, rays @ np.cross(starboard, self.down)))

    def dips(self, points: np.ndarray) -> np.ndarray:
        """Degrees (...) below the horizon."""
        return np.degrees(np.arcsin(np.clip(self._rays(points) @ self.down, -1, 1)))

    def _rays(self, points: np.ndarray) -> np.ndarray:
        return self.camera.rays(points * np.divide(self.camera.size, self.frame))


def water_range(dips: np.ndarray | float, camera_height: float) -> np.ndarray:
    """Metres along the water from below the camera. NaN above the horizon, and past `MAX_RANGE`."""
    slopes = np.tan(np.radians(dips))
    return camera_height / np.where(slopes * MAX_RANGE >= camera_height, slopes, np.nan)


def gravity_from_horizon(
    camera: Camera, horizon: Horizon, samples: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """The direction (3,) in camera axes that is square to the rays through the horizon's `samples`."""
    width, height = camera.size
    points = np.column_stack([np.linspace(0, width, len(horizon.heights)), horizon.heights * height])
    normal = np.linalg.svd(camera.rays(points[samples])).Vh[-1]
    return normal * np.copysign(1, normal[1])
