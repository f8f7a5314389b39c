"""Augmentation: one random view that moves the image, labels, horizon and boxes together, and haze."""

from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.geometry.camera import Size
from seascaffold.settings.segmenter import Augmentation

HAZE_CELL = 96
HAZE_REACH = 24
"""Pixels below the horizon over which haze thins out, as the water comes nearer."""
LEAST_CLARITY = 0.08


@dataclass(frozen=True, eq=False)
class View:
    """A crop of `size` that shows the frame's point p at `linear` @ p + `offset`."""

    size: Size
    linear: np.ndarray
    offset: np.ndarray

    def points(self, points: np.ndarray) -> np.ndarray:
        return points @ self.linear.T + self.offset

    def pixels(self, image: np.ndarray, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
        # OpenCV counts from the centre of the first pixel.
        matrix = np.column_stack([self.linear, self.points(np.full(2, 0.5)) - 0.5])
        return cv2.warpAffine(image, matrix, self.size, borderMode=border)

    def boxes(self, boxes: np.ndarray) -> np.ndarray:
        """The boxes around their inscribed ellipses, which stay tight where turned corners would not."""
        centres = self.points((boxes[:, :2] + boxes[:, 2:]) / 2)
        reach = np.sqrt(((boxes[:, 2:] - boxes[:, :2]) / 2) ** 2 @ (self.linear**2).T)
        return np.hstack([centres - reach, centres + reach])

    def horizon(self, rows: np.ndarray) -> np.ndarray:
        """The horizon's y in each column of the frame -> in each column of the crop. Unknown stays so."""
        if np.isnan(rows).any():
            return np.full(self.size[0], np.nan, np.float32)
        x, y = self.points(np.column_stack([np.arange(len(rows)) + 0.5, rows])).T
        order = np.argsort(x)
        return np.interp(np.arange(self.size[0]) + 0.5, x[order], y[order]).astype(np.float32)


def random_view(frame: Size, boxes: np.ndarray, settings: Augmentation, random: np.random.Generator) -> View:
    size = min(settings.crop_width, frame[0]), min(settings.crop_height, frame[1])
    zoom = settings.zoom ** random.uniform(-1, 1)
    angle = np.radians(settings.rotation * random.uniform(-1, 1))
    mirror = -1 if random.random() < settings.flip else 1
    linear = zoom * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * [mirror, 1]

    reach = np.minimum(np.divide(size, zoom), frame) / 2
    if len(boxes) and random.random() < settings.box_focus:
        centre = random.choice(boxes).reshape(2, 2).mean(axis=0) + 0.8 * reach * random.uniform(-1, 1, 2)
    else:
        # The near water, with its glitter and reflections, has more to teach than the sky.
        centre = np.array([random.uniform(0, frame[0]), random.triangular(0, frame[1], frame[1])])
    centre = np.clip(centre, reach, frame - reach)
    return View(size, linear, np.divide(size, 2) - linear @ centre)


def add_haze(image: np.ndarray, horizon: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Fade what is far into the colours around it. `horizon` (width,) is its y in each column."""
    height, width = image.shape[:2]
    cells = max(width // HAZE_CELL, 1), max(height // HAZE_CELL, 1)
    veil = cv2.resize(cv2.resize(image, cells, interpolation=cv2.INTER_AREA), (width, height))
    below = (np.arange(height, dtype=np.float32)[:, None] - horizon).clip(min=0)
    thickness = np.float32(1 - LEAST_CLARITY ** random.random()) * np.exp(-below / HAZE_REACH)
    return cv2.blendLinear(veil, image, thickness, 1 - thickness)
