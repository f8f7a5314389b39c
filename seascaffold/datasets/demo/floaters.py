"""Boats and buoys: painted cut-outs that stand on the water and always face the camera."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

Part = tuple[Sequence[tuple[float, float]], np.ndarray]
"""An outline in metres from the middle of the waterline, and its colour."""

_TEXELS_PER_METRE = 72
_WHITE, _GLASS, _DARK = np.array([(246, 244, 238), (36, 56, 72), (38, 36, 40)])
_HULLS = ((240, 240, 236), (240, 240, 236), (28, 52, 112), (176, 44, 36), (24, 104, 92), (226, 176, 48))
_BUOYS = ((226, 44, 34), (24, 164, 84), (250, 204, 30), (252, 116, 26))


@dataclass(frozen=True, eq=False)
class Floater:
    label: str
    position: complex
    picture: np.ndarray
    """Premultiplied RGBA, with the waterline at row 0."""

    @property
    def metres(self) -> tuple[float, float]:
        """The width and height of the picture."""
        return self.picture.shape[1] / _TEXELS_PER_METRE, self.picture.shape[0] / _TEXELS_PER_METRE


def random_boat(rng: np.random.Generator, position: complex) -> Floater:
    paint, trim = rng.choice(_HULLS), rng.choice(_HULLS[2:])
    parts = _sailing_rig(trim) if rng.random() < 0.3 else _wheelhouse(rng.uniform(-1.2, 0.1), trim)
    parts += [
        ([(-2.4, 0), (1.9, 0), (2.35, 0.45), (2.65, 1), (1, 0.8), (-0.8, 0.7), (-2.5, 0.7)], paint),
        (
            [
                (-2.5, 0.72),
                (-0.8, 0.72),
                (1, 0.82),
                (2.66, 1.02),
                (2.58, 0.88),
                (1, 0.7),
                (-0.8, 0.6),
                (-2.5, 0.6),
            ],
            _WHITE if paint.min() < 200 else trim,
        ),
        ([(-2.4, 0), (1.9, 0), (2.03, 0.12), (-2.42, 0.1)], _DARK),
    ]
    parts += [(_ellipse(x, 0.42, 0.07, 0.17), _WHITE * 0.85) for x in (-1.5, -0.2, 1)]
    stretch = rng.uniform(0.75, 1.25) * np.array([rng.choice([-1, 1]) * rng.uniform(0.7, 1.1), 1])
    return Floater("boat", position, _paint(parts, stretch))


def random_buoy(rng: np.random.Generator, position: complex) -> Floater:
    paint = rng.choice(_BUOYS)
    ball: list[Part] = [(_ellipse(0, 0.74, 0.09, 0.12), _DARK), (_ellipse(0, 0.27, 0.45, 0.45), paint)]
    pillar: list[Part] = [
        (_taper(0, 1.05, 0.36, 0.2), paint),
        (_taper(0.58, 0.78, 0.275, 0.245), _WHITE),
        (_taper(1.05, 1.2, 0.07, 0.07), _DARK),
        (_taper(0, 0.26, 0.48, 0.46), paint * 0.85),
        (_taper(0, 0.06, 0.48, 0.48), _DARK),
    ]
    parts = ball if rng.random() < 0.4 else pillar
    return Floater("buoy", position, _paint(parts, np.full(2, rng.uniform(0.9, 1.3))))


def _wheelhouse(x: float, roof: np.ndarray) -> list[Part]:
    return [
        (_taper(1.6, 2.15, 0.03, 0.02, x), _DARK),
        ([(x - 0.9, 0.6), (x + 1.5, 0.6), (x + 0.95, 1.7), (x - 0.85, 1.7)], _WHITE),
        (_taper(1.68, 1.8, 1.05, 0.98, x + 0.03), roof),
        (_taper(1.15, 1.55, 0.26, 0.26, x - 0.42), _GLASS),
        ([(x, 1.15), (x + 1.08, 1.15), (x + 0.88, 1.55), (x, 1.55)], _GLASS),
    ]


def _sailing_rig(jib: np.ndarray) -> list[Part]:
    return [
        (_taper(0.6, 1.1, 1.1, 0.85), _WHITE * 0.9),
        (_taper(0.88, 1, 0.7, 0.65), _GLASS),
        ([(0.3, 1.25), (0.3, 4.6), (-0.7, 3.7), (-1.6, 2.5), (-2.2, 1.3)], _WHITE * (1, 0.96, 0.86)),
        ([(0.4, 1.15), (2.5, 1.05), (1.6, 2.7), (0.4, 4.2)], (jib + _WHITE * 0.6) / 1.6),
        (_taper(0.7, 4.7, 0.05, 0.04, 0.33), _DARK * 2),
    ]


def _taper(bottom: float, top: float, lower: float, upper: float, x: float = 0) -> list[tuple[float, float]]:
    """A trapezium about `x`, with half widths `lower` and `upper`."""
    return [(x - lower, bottom), (x + lower, bottom), (x + upper, top), (x - upper, top)]


def _ellipse(x: float, y: float, across: float, up: float) -> list[tuple[float, float]]:
    return [(x + across * np.cos(angle), y + up * np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 32)]


def _paint(parts: list[Part], stretch: np.ndarray) -> np.ndarray:
    outlines = [np.array(outline) * stretch * _TEXELS_PER_METRE for outline, _ in parts]
    half_width, height = np.abs(np.concatenate(outlines)).max(axis=0).astype(int) + 2
    picture = np.zeros((height, 2 * half_width + 1, 4), np.uint8)
    for outline, (_, colour) in zip(outlines, parts, strict=True):
        points = np.rint(np.add(outline, (half_width, 0))).astype(np.int32)
        cv2.fillPoly(picture, [points], (*map(float, colour), 255))
    # Shade it as a rounded body, lit from one side and darker near the water.
    across = 1 - 0.16 * np.linspace(-0.6, 1.4, picture.shape[1]) ** 2
    upward = 1 - 0.35 * np.exp(-np.arange(height) / (0.4 * _TEXELS_PER_METRE))
    picture[..., :3] = picture[..., :3] * np.outer(upward, across)[..., None]
    return picture
