"""The demo's camera, and how it sits on the boat."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.geometry.attitude import camera_to_world, rotation_from_angles
from seascaffold.geometry.camera import Camera, Size

CAMERA_HEIGHT = 1.0
"""Metres above the water, as the MODS protocol assumes."""


def demo_camera(size: Size) -> Camera:
    return replace(Camera.from_field_of_view(size, 66), distortion=np.array([-0.16, 0.04, 0, 0, 0]))


@dataclass(frozen=True, eq=False)
class Rig:
    camera: Camera
    mounting: tuple[float, float, float]
    """Roll, pitch and yaw in degrees."""
    bow_in_view: bool = False

    def rays(self, attitude: Rotation) -> np.ndarray:
        """What each pixel sees (3, height, width): north, east and down."""
        rotation = camera_to_world(attitude, rotation_from_angles(*self.mounting))
        return np.einsum("ij,jhw->ihw", rotation.as_matrix().astype(np.float32), _pixel_rays(self.camera))

    @cached_property
    def bow(self) -> tuple[np.ndarray, np.ndarray]:
        """The pixels (height, width) that see the boat's own deck, and their colours (pixels, 3)."""
        forward, starboard, down = self.rays(Rotation.identity())
        to_deck = 0.5 / np.maximum(down, 1e-3)
        across = np.abs(starboard * to_deck)
        inboard = 1.4 - forward * to_deck - 0.5 * across - 3 * across**2
        hull = (inboard > 0) & self.bow_in_view
        planks = np.outer(1 - 0.35 * (across[hull] % 0.05 < 0.006), (0.66, 0.50, 0.34))
        gunwale = np.outer(0.6 + 0.35 * np.sin(inboard[hull] * 30), (1, 1, 1))
        return hull, np.where(inboard[hull, None] < 0.09, gunwale, planks)


def random_rig(rng: np.random.Generator, camera: Camera, bow_in_view: bool) -> Rig:
    roll, pitch, yaw = rng.uniform((-2, -4, -2), (2, 0, 2)).round(2).tolist()
    return Rig(camera, (roll, pitch, yaw), bow_in_view)


@lru_cache(maxsize=2)
def _pixel_rays(camera: Camera) -> np.ndarray:
    width, height = camera.size
    centres = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1) + 0.5
    return np.ascontiguousarray(np.moveaxis(camera.rays(centres), -1, 0), np.float32)
