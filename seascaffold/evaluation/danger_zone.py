"""Step 7 of the MODS protocol: the water close to the boat."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.truth import FrameTruth

_BEARINGS = np.radians(np.linspace(-50, 50, 100))


def find_danger_zone(truth: FrameTruth, danger_range: float, camera_height: float) -> np.ndarray:
    """The pixels (height, width) below the arc that lies `danger_range` metres away on the water."""
    width, height = truth.camera.size
    arc = _arc_in_camera(truth.roll, truth.pitch, danger_range, camera_height)
    pixels = np.trunc(truth.camera.project(arc) - 0.5)
    pixels = pixels[((pixels > 0) & (pixels <= (width, height))).all(axis=1)]
    if not len(pixels):
        passes_overhead = arc[len(arc) // 2, 1] < 0
        return np.full((height, width), passes_overhead)
    outline = np.vstack([(0, height), (0, pixels[0, 1]), pixels, (width, pixels[-1, 1]), (width, height)])
    zone = np.zeros((height, width), np.uint8)
    cv2.fillPoly(zone, [outline.astype(np.int32)], 1)
    return zone.view(bool)


def _arc_in_camera(roll: float, pitch: float, danger_range: float, camera_height: float) -> np.ndarray:
    """Points (100, 3) from left to right. The protocol adds the height after the rotation."""
    level = danger_range * np.column_stack([np.sin(_BEARINGS), np.zeros_like(_BEARINGS), np.cos(_BEARINGS)])
    rotated = Rotation.from_euler("xz", [pitch, -roll], degrees=True).apply(level)
    return rotated + np.array([0, camera_height, 0])
