"""A calibrated camera.

Camera axes are x right, y down, z ahead. Image coordinates are continuous, with (0, 0) at the top left
corner of the first pixel, so that they scale with the image. OpenCV puts (0, 0) at that pixel's centre.
"""

from dataclasses import dataclass

import cv2
import numpy as np

Size = tuple[int, int]
"""Width and height in pixels."""

# OpenCV's default of five iterations leaves pixels of error in the corners of a wide lens.
_UNTIL_CONVERGED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-6)


@dataclass(frozen=True, eq=False)
class Camera:
    """OpenCV's pinhole model, with the (3, 3) matrix and the coefficients as its calibration gives them."""

    size: Size
    matrix: np.ndarray
    distortion: np.ndarray

    @classmethod
    def from_field_of_view(cls, size: Size, horizontal_degrees: float) -> Camera:
        width, height = size
        focal = width / 2 / np.tan(np.radians(horizontal_degrees) / 2)
        matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        return cls(size, matrix, np.zeros(5))

    @property
    def field_of_view(self) -> float:
        """Degrees from the middle of the left border to that of the right one."""
        width, height = self.size
        left, right = self.rays(np.array([(0, height / 2), (width, height / 2)]))
        return float(np.degrees(np.arccos(left @ right)))

    def rays(self, points: np.ndarray) -> np.ndarray:
        """Image points (..., 2) -> the unit directions (..., 3) that they see."""
        centred = points.reshape(-1, 1, 2).astype(np.float64) - 0.5
        plane = cv2.undistortPoints(centred, self.matrix, self.distortion, criteria=_UNTIL_CONVERGED)
        rays = np.insert(plane.reshape(points.shape), 2, 1, axis=-1)
        return rays / np.linalg.norm(rays, axis=-1, keepdims=True)

    def project(self, directions: np.ndarray) -> np.ndarray:
        """Directions (..., 3) ahead of the camera -> image points (..., 2)."""
        flat = directions.reshape(-1, 3).astype(np.float64)
        points, _ = cv2.projectPoints(flat, np.zeros(3), np.zeros(3), self.matrix, self.distortion)
        return points.reshape(*directions.shape[:-1], 2) + 0.5


class Fisheye(Camera):
    """The equidistant model of OpenCV's fisheye module and of Kalibr. Unlike theirs, it holds past 180°."""

    @classmethod
    def from_field_of_view(cls, size: Size, horizontal_degrees: float) -> Fisheye:
        matrix = Camera.from_field_of_view(size, horizontal_degrees).matrix
        matrix[[0, 1], [0, 1]] = size[0] / np.radians(horizontal_degrees)
        return cls(size, matrix, np.zeros(4))

    def rays(self, points: np.ndarray) -> np.ndarray:
        plane = (points - 0.5 - self.matrix[:2, 2]) / self.matrix.diagonal()[:2]
        radius = np.linalg.norm(plane, axis=-1, keepdims=True)
        angles = np.linspace(0, np.pi, 4096)
        angle = np.interp(radius, np.maximum.accumulate(self._radius(angles)), angles)
        return np.concatenate([plane / radius.clip(1e-12) * np.sin(angle), np.cos(angle)], axis=-1)

    def project(self, directions: np.ndarray) -> np.ndarray:
        across = np.linalg.norm(directions[..., :2], axis=-1, keepdims=True)
        plane = (
            directions[..., :2] / across.clip(1e-12) * self._radius(np.arctan2(across, directions[..., 2:]))
        )
        return plane * self.matrix.diagonal()[:2] + self.matrix[:2, 2] + 0.5

    def _radius(self, angle: np.ndarray) -> np.ndarray:
        return angle * np.polyval([*self.distortion[::-1], 1], angle**2)
