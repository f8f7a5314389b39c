"""A voyage's sky, light and waves. Colours are RGB, with 1 for white."""

from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.datasets.demo.noise import look_up, tiling_noise

_PALETTES = np.array(
    [  # zenith, haze, deep water, daylight
        [(0.16, 0.40, 0.78), (0.76, 0.87, 0.95), (0.02, 0.17, 0.28), (1.00, 1.00, 0.97)],
        [(0.24, 0.52, 0.72), (0.82, 0.91, 0.89), (0.03, 0.25, 0.26), (0.98, 1.00, 0.94)],
        [(0.46, 0.53, 0.61), (0.80, 0.83, 0.84), (0.10, 0.18, 0.19), (0.84, 0.87, 0.89)],
        [(0.24, 0.38, 0.64), (0.99, 0.81, 0.62), (0.06, 0.13, 0.21), (1.00, 0.87, 0.74)],
    ],
    np.float32,
)
_SKY_SHAPE = (192, 1536)
_TEXELS_PER_RADIAN = _SKY_SHAPE[1] / (2 * np.pi)
# Metres per texel, and the distance at which such waves blur into a pixel.
_WAVE_SCALES = ((0.022, 6.0), (0.11, 20.0), (0.7, 90.0))


@dataclass(frozen=True, eq=False)
class Weather:
    sky: np.ndarray
    """A panorama, with the horizon in row 0. The sun is far brighter than white, so it glitters on waves."""
    haze: np.ndarray
    deep_water: np.ndarray
    daylight: np.ndarray
    visibility: float
    waves: np.ndarray
    """A tile (rows, columns, 2) of the water's gradient towards north and east."""

    def sky_colour(self, bearing: np.ndarray, rise: np.ndarray) -> np.ndarray:
        rows = np.minimum(rise * _TEXELS_PER_RADIAN, _SKY_SHAPE[0] - 1)
        return look_up(self.sky, bearing * _TEXELS_PER_RADIAN, rows)

    def wave_gradient(
        self, north: np.ndarray, east: np.ndarray, distance: np.ndarray, time: float
    ) -> np.ndarray:
        """The gradient (2, ...) of the water at these places, as seen from that far away."""
        gradient = np.zeros((2, *north.shape), np.float32)
        for texel, reach in _WAVE_SCALES:
            drift = time * 2 / texel**0.5 % len(self.waves)
            tile = look_up(self.waves, north / texel + drift, east / texel)
            gradient += np.moveaxis(tile, -1, 0) / (1 + (distance / reach) ** 2)
        return gradient


def random_weather(rng: np.random.Generator, sun_bearing: float) -> Weather:
    shares = rng.dirichlet([0.35, 0.3, 0.15, 0.2]).astype(np.float32)
    zenith, haze, deep_water, daylight = np.tensordot(shares, _PALETTES, 1)
    sky = _sky(rng, zenith, haze, daylight, overcast=float(shares[2]), sun_bearing=sun_bearing)
    surface = tiling_noise(rng, (256, 256), grain=22, falloff=4.2)
    gradient = np.stack([np.roll(surface, 1, axis) - surface for axis in (1, 0)], axis=-1)
    waves = gradient * (rng.uniform(0.015, 0.05) / float(gradient.std()))
    return Weather(sky, haze, deep_water, daylight, rng.uniform(900, 2500), waves)


def _sky(
    rng: np.random.Generator,
    zenith: np.ndarray,
    haze: np.ndarray,
    daylight: np.ndarray,
    overcast: float,
    sun_bearing: float,
) -> np.ndarray:
    texels = np.ogrid[: _SKY_SHAPE[0], : _SKY_SHAPE[1]]
    rise, bearing = (np.float32(1 / _TEXELS_PER_RADIAN) * axis.astype(np.float32) for axis in texels)
    clear = haze + (zenith - haze) * (1 - np.exp(-4 * rise))[..., None]

    # Clouds are a level layer, lit where they thin out towards the top of the view.
    reach = 75 / (rise + 0.13)
    layer = tiling_noise(rng, (512, 512), grain=110, falloff=1.9)
    density = (
        look_up(layer, reach * np.cos(bearing), reach * np.sin(bearing)) + rng.uniform(-1.2, 0.2) + overcast
    )
    cover = np.clip(0.9 * density, 0, 0.95) * np.minimum(rise * 9, 1)
    shade = cv2.blur(np.roll(density, -4, axis=0), (5, 3))
    cloud = np.clip(1.02 - 0.13 * shade, 0.68, 1.02)[..., None] * daylight
    sky = clear + (cloud - clear) * cover[..., None]

    aside = (bearing - sun_bearing + np.pi) % (2 * np.pi) - np.pi
    from_sun = np.hypot(aside, rise - rng.uniform(0.25, 0.55))
    sun = 0.45 * np.exp(-from_sun / 0.2) + 9 * np.exp(-((from_sun / 0.035) ** 2))
    return sky + ((1 - overcast) * sun)[..., None] * daylight
