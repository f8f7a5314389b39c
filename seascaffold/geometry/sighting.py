"""What one frame shows of the vertical. Directions are in the camera's forward, right and down."""

from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.geometry.camera import Camera
from seascaffold.geometry.image_horizon import horizon_from_image

WIDTH = 512
_COLUMNS = 64
_REACH = np.radians(4)  # from the estimated line, which may be a near shore's
_SKY_ROWS = 20
_FAINT = 2.0  # grey levels a row


@dataclass(frozen=True, eq=False)
class Sighting:
    """`down` (3,) is from the far limit of the water, so a near shore tilts it.

    The true horizon is among the `edges` (edges, 3) near that line. Their `weights` sum to 1 if one runs
    right across the frame under a clear sky.
    """

    time: float
    down: np.ndarray
    edges: np.ndarray
    weights: np.ndarray


def sight(image: np.ndarray, time: float, camera: Camera, hull: np.ndarray | None = None) -> Sighting | None:
    """None if RGB (height, width, 3) shows no credible horizon."""
    small = cv2.resize(
        image, (WIDTH, WIDTH * len(image) // image.shape[1] or 1), interpolation=cv2.INTER_AREA
    )
    line = horizon_from_image(small, min(camera.field_of_view, 120), 1, hull)
    if line is None:
        return None

    def rays(fractions: np.ndarray) -> np.ndarray:
        return camera.rays(fractions * camera.size)[:, [2, 0, 1]]

    along = np.column_stack([np.linspace(0, 1, len(line.heights)), line.heights])
    left, right = rays(along[[len(along) // 5, -1 - len(along) // 5]])
    down = np.cross(left, right) / np.linalg.norm(np.cross(left, right))
    places, weights = _edges(small)
    edges = rays(places)
    near = (np.abs(edges @ down) < _REACH) & (weights > 0.05 / _COLUMNS)
    return Sighting(time, down, edges[near], weights[near])


def _edges(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where colour changes down some columns, as fractions (edges, 2) of the image, and their weights."""
    height, step = len(image), WIDTH // _COLUMNS
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), 0.8)[:, step // 2 :: step]
    change = np.linalg.norm(np.gradient(smooth, axis=0), axis=-1) + 1e-6
    rows, columns = np.nonzero((change[1:-1] >= change[:-2]) & (change[1:-1] > change[2:]))
    above, peak, below = (change[rows + shift, columns] for shift in range(3))
    y = rows + 1.5 + (above - below) / (2 * (above - 2 * peak + below))
    roughest = cv2.dilate(change, np.ones((_SKY_ROWS, 1)), anchor=(0, _SKY_ROWS - 1))
    weights = 1 / (1 + ((3 * roughest[(rows - 3).clip(0), columns] + _FAINT) / peak) ** 4) / _COLUMNS
    return np.column_stack([(columns * step + step // 2 + 0.5) / WIDTH, y / height]), weights
