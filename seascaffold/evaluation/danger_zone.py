"""Step 7 of the MODS protocol, the water close to the boat, and how far off a box is."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.truth import PixelBox, View
from seascaffold.geometry.ranging import MAX_RANGE

_BEARINGS = np.radians(np.linspace(-50, 50, 100))
_SAME_DIRECTION = np.cos(np.radians(0.1))


def outline_danger_zone(view: View, danger_range: float, camera_height: float) -> np.ndarray:
    """The corners (points, 2) of all that is below the arc `danger_range` metres away on the water."""
    width, height = view.camera.size
    level = danger_range * np.column_stack([np.sin(_BEARINGS), np.zeros_like(_BEARINGS), np.cos(_BEARINGS)])
    arc = _tilt(view).apply(level) + np.array([0, camera_height, 0])  # the protocol's order
    projected = view.camera.project(arc)
    pixels = np.trunc(projected - 0.5)
    seen = ((pixels > 0) & (pixels <= (width, height))).all(axis=1)
    if not view.official:
        # Beyond the field of view, a lens's polynomial can turn back and put a point inside the frame.
        seen &= np.vecdot(view.camera.rays(projected), arc) > _SAME_DIRECTION * np.linalg.norm(arc, axis=1)
    pixels = pixels[seen]
    if not len(pixels):
        passes_overhead = arc[len(arc) // 2, 1] < 0
        if not passes_overhead:
            return np.empty((0, 2), np.int32)
        pixels = np.zeros((1, 2))
    corners = [(0, height), (0, pixels[0, 1]), pixels, (width, pixels[-1, 1]), (width, height)]
    return np.vstack(corners).astype(np.int32)


def fill_outline(outline: np.ndarray | None, shape: tuple[int, ...]) -> np.ndarray:
    zone = np.zeros(shape, np.uint8)
    if outline is not None and len(outline):
        cv2.fillPoly(zone, [outline], 1)
    return zone.view(bool)


def range_of(box: PixelBox, view: View, camera_height: float) -> float:
    """Metres along the water to the middle of the box's foot; `MAX_RANGE` at and above the horizon."""
    x0, _, x1, y1 = box
    right, down, ahead = _tilt(view).apply(view.camera.rays(np.array([(x0 + x1) / 2, y1])), inverse=True)
    return min(float(camera_height * np.hypot(right, ahead) / down), MAX_RANGE) if down > 0 else MAX_RANGE


def _tilt(view: View) -> Rotation:
    """From level axes to the camera's."""
    return Rotation.from_euler("xz", [view.pitch, -view.roll], degrees=True)
