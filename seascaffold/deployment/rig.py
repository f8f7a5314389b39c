"""A camera on a boat."""

import math
from functools import lru_cache
from pathlib import Path

import numpy as np

from seascaffold.datasets.calibration import Calibration, read_calibration
from seascaffold.datasets.images import read_hull, require_same_shape, resize_mask, size_of
from seascaffold.deployment.locating import Locator
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import down_in_camera, rotation_from_angles
from seascaffold.geometry.camera import Camera, Size
from seascaffold.geometry.horizon import Horizon, horizon_from_gravity, is_upright
from seascaffold.geometry.image_horizon import horizon_from_image
from seascaffold.geometry.ranging import Viewpoint, gravity_from_horizon

MEASURED_BAND, ESTIMATED_BAND = 0.5, 2.0  # degrees by which a horizon may be wrong
_FRAME = Path("the frame")


class Rig:
    """A `calibration` gives bearings, and with the `camera_height` in metres above the water, ranges.

    `hull` is a picture that is non-zero on the boat itself, which is then no obstacle.
    """

    def __init__(
        self,
        calibration: Path | str | Calibration | None = None,
        camera_height: float | None = None,
        hull: Path | str | None = None,
    ) -> None:
        if camera_height is not None and not (calibration and 0 < camera_height < math.inf):
            raise InputError("Ranges need both a calibration and a camera height of over 0 metres.")
        self._calibration_name = Path("the calibration")
        if isinstance(calibration, Path | str):
            self._calibration_name = Path(calibration)
            calibration = _read(self._calibration_name)
        self.calibration = calibration
        self.camera_height = camera_height
        self._hull = (Path(hull), read_hull(Path(hull))) if hull else None
        self._camera = lru_cache(maxsize=4)(self._camera_at)
        self.hull_at = lru_cache(maxsize=4)(self._hull_at)

    def orient(
        self, image: np.ndarray, attitude: tuple[float, float] | None, horizon: Horizon | None
    ) -> tuple[Horizon | None, Locator | None]:
        """By the attitude, or else by the given horizon, or else by the one that the image shows."""
        if self.calibration is None:
            if attitude is not None:
                raise InputError(
                    "An attitude needs a calibration to place the horizon. Give both, or neither."
                )
            return horizon, None
        frame, mounting = size_of(image), self.calibration.mounting.rotation()
        camera = self._camera(frame)
        if attitude is not None and np.isfinite(attitude).all():
            down = down_in_camera(rotation_from_angles(*attitude), mounting)
            horizon = horizon_from_gravity(camera, down, MEASURED_BAND) if is_upright(down) else None
        else:
            hull = self._hull[1] if self._hull else None
            horizon = horizon or horizon_from_image(image, camera.field_of_view, ESTIMATED_BAND, hull)
            if horizon is None:
                return None, None
            down = gravity_from_horizon(camera, horizon)
        band = _degrees(horizon, camera) if horizon and horizon.estimated else MEASURED_BAND
        return horizon, Locator(Viewpoint(camera, frame, mounting, down), band, self.camera_height)

    def _camera_at(self, frame: Size) -> Camera:
        assert self.calibration
        camera = self.calibration.camera(frame)
        require_same_shape(self._calibration_name, camera.size, _FRAME, frame)
        return camera

    def _hull_at(self, frame: Size) -> np.ndarray | None:
        if self._hull is None:
            return None
        path, mask = self._hull
        require_same_shape(path, size_of(mask), _FRAME, frame)
        return resize_mask(mask, frame)


def _read(path: Path) -> Calibration:
    """Only a voyage's file says how the camera is mounted."""
    try:
        return read_calibration(path)
    except InputError as error:
        advice = "`seascaffold import` makes a calibration.yaml of a file from OpenCV, ROS or Kalibr."
        raise InputError(f"{error}\n{advice}") from None


def _degrees(horizon: Horizon, camera: Camera) -> float:
    """The widest of its band."""
    return math.degrees(math.atan(horizon.band.max() * camera.size[1] / camera.matrix[1, 1]))
