"""Tracing each pixel's ray to the sky, or by way of the waves to the sky, and past what stands in between."""

import cv2
import numpy as np

from seascaffold.datasets.demo.floaters import Floater
from seascaffold.datasets.demo.noise import look_up
from seascaffold.datasets.demo.rig import CAMERA_HEIGHT
from seascaffold.datasets.demo.shore import Shore
from seascaffold.datasets.demo.weather import Weather

Window = tuple[slice, slice]
NOTHING, SHORE = -1, -2


class Canvas:
    """Draw from far to near. All arrays are (height, width); angles are radians, and slopes tangents."""

    def __init__(
        self, rays: np.ndarray, focal: float, position: complex, weather: Weather, time: float
    ) -> None:
        self.focal, self.position, self.weather = focal, position, weather
        self.north, self.east, self.dip = rays / np.sqrt(rays[0] ** 2 + rays[1] ** 2)
        self.to_water = CAMERA_HEIGHT / np.maximum(self.dip, 1e-3)
        self.wet = np.clip(self.dip * focal + 0.5, 0, 1)
        self.owner = np.full(self.dip.shape, NOTHING, np.int16)
        """What a pixel sees directly: NOTHING, SHORE or a floater's number."""

        # Bearings run on through north and south, so that they have no jump within the view.
        ahead = complex(self.north.mean(), self.east.mean())
        self.heading = float(np.angle(ahead))
        self.bearing = self.heading + np.arctan2(
            self.east * ahead.real - self.north * ahead.imag, self.north * ahead.real + self.east * ahead.imag
        )
        self.rise, self.swerve = self._bounce(time)
        self.light = weather.sky_colour(self.bearing + self.swerve, self.rise)

    def draw_shore(self, shore: Shore) -> None:
        scale = shore.texels_per_metre
        window = self._window(np.s_[:], len(shore.picture) / scale, shore.radius - abs(self.position))
        north, east, here = self.north[window], self.east[window], self.position
        outward = north * here.real + east * here.imag
        distance = np.sqrt(outward**2 + (shore.radius**2 - abs(here) ** 2)) - outward
        around = np.arctan2(here.imag + distance * east, here.real + distance * north)
        along = around * shore.radius + self._ripple(window, distance)
        columns = along * scale % (shore.picture.shape[1] - 1)
        self._draw(SHORE, window, self._lit(shore.picture, shore.radius), columns, distance, scale)

    def draw_floater(self, floater: Floater, number: int) -> None:
        offset = floater.position - self.position
        distance, (width, height) = abs(offset), floater.metres
        bearing = self.heading + float(np.angle(offset * np.exp(-1j * self.heading)))
        half_angle = width / 2 / distance + 0.02
        ends = self.bearing[[0, -1]] - bearing
        columns = np.flatnonzero((ends.max(axis=0) > -half_angle) & (ends.min(axis=0) < half_angle))
        if not len(columns):
            return
        window = self._window(np.s_[columns[0] : columns[-1] + 1], height, distance)
        # Shrink the picture to about a texel a pixel, or its details would flicker.
        shrink = min(1, 1.3 * self.focal * height / distance / len(floater.picture))
        size = np.ceil(np.multiply(floater.picture.shape[1::-1], shrink)).astype(int).tolist()
        picture = self._lit(cv2.resize(floater.picture, size, interpolation=cv2.INTER_AREA), distance)
        across = (self.bearing[window] - bearing) * distance + self._ripple(window, distance)
        texels = (across / width + 0.5) * size[0] - 0.5
        self._draw(number, window, picture, texels, distance, size[1] / height)

    def colours(self) -> np.ndarray:
        """RGB (height, width, 3). Water mirrors most at a grazing angle, and else shows its own colour."""
        grazing = np.exp(-4.5 * (self.rise + np.abs(self.dip)) / 2)
        absorbed = self.wet * (0.84 - 0.52 * grazing)
        deep = np.tile(self.weather.deep_water, (1, self.dip.shape[1], 1)).repeat(len(self.dip), axis=0)
        return cv2.blendLinear(deep, self.light, absorbed, 1 - absorbed)

    def _bounce(self, time: float) -> tuple[np.ndarray, np.ndarray]:
        """The slope at which each ray leaves for the sky, and how far the waves turn it aside."""
        rise, swerve = np.abs(self.dip), np.zeros_like(self.dip)
        sea = np.s_[int(self.wet.any(axis=1).argmax()) :]
        north, east, distance, wet = self.north[sea], self.east[sea], self.to_water[sea], self.wet[sea]
        northward, eastward = wet * self.weather.wave_gradient(
            self.position.real + north * distance, self.position.imag + east * distance, distance, time
        )
        # Far waves are too small to see, and show mostly the side that faces the camera.
        facing = wet * 0.04 * distance / (distance + 40)
        rise[sea] = np.abs(rise[sea] + 2 * (northward * north + eastward * east) + facing)
        swerve[sea] = (eastward * north - northward * east) * (self.dip[sea] + 0.06)
        return rise, swerve

    def _window(self, columns: slice, height: float, distance: float) -> Window:
        """The rows from the top of something that high down to the end of its reflection."""
        dips = self.dip[:, columns][:, [0, -1]].astype(float)
        top = np.searchsorted(dips.max(axis=1), (CAMERA_HEIGHT - height) / distance - 0.04)
        bottom = np.searchsorted(dips.min(axis=1), (CAMERA_HEIGHT + height) / distance + 0.15)
        return np.s_[min(top, len(dips) - 1) : max(bottom, 1), columns]

    def _ripple(self, window: Window, distance: np.ndarray | float) -> np.ndarray:
        """By how many metres the waves shift the reflection of something that far away."""
        return self.swerve[window] * distance * (self.to_water[window] < distance)

    def _draw(
        self,
        owner: int,
        window: Window,
        picture: np.ndarray,
        columns: np.ndarray,
        distance: np.ndarray | float,
        rows_per_metre: float,
    ) -> None:
        """Draw an upright picture and its reflection, given the picture's column that each ray meets."""
        direct = CAMERA_HEIGHT - distance * self.dip[window]
        height = np.where(direct < 0, (distance - self.to_water[window]) * self.rise[window], direct)
        rows = np.maximum(height * rows_per_metre - 0.5, 0)
        seen = look_up(picture, columns, rows, cv2.BORDER_CONSTANT)
        alpha = seen[..., 3] / np.float32(255)
        behind = cv2.multiply(self.light[window], cv2.merge([1 - alpha] * 3))
        self.light[window] = behind + cv2.cvtColor(seen, cv2.COLOR_RGBA2RGB) / np.float32(255)
        self.wet[window] *= 1 - alpha * np.clip(direct * self.focal / distance + 0.5, 0, 1)
        self.owner[window][(alpha > 0.5) & (direct >= 0)] = owner

    def _lit(self, picture: np.ndarray, distance: float) -> np.ndarray:
        """The picture in this daylight, through that much haze."""
        clarity = np.exp(-distance / self.weather.visibility)
        mixing = np.diag([*self.weather.daylight * clarity, 1])
        mixing[:3, 3] = self.weather.haze * (0.8, 0.87, 0.97) * (1 - clarity)
        return cv2.transform(picture, mixing)
