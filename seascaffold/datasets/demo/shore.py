"""Shores: painted rings around the middle of the world, with gaps of open sea."""

from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.datasets.demo.noise import tiling_noise

_ROWS, _COLUMNS = 112, 4096
_WALLS = ((236, 228, 208), (226, 200, 160), (214, 170, 140), (240, 240, 234), (180, 182, 184))


@dataclass(frozen=True, eq=False)
class Shore:
    radius: float
    picture: np.ndarray
    """Premultiplied RGBA, once around from north, with the waterline at row 0 and square texels."""

    @property
    def texels_per_metre(self) -> float:
        return self.picture.shape[1] / (2 * np.pi * self.radius)


def random_shore(rng: np.random.Generator, radius: float, share: float) -> Shore:
    """Land takes up `share` of the ring. A near shore has a quay, which runs on into piers."""
    shore = Shore(radius, np.zeros((_ROWS, _COLUMNS, 4), np.uint8))
    metre = shore.texels_per_metre
    relief = tiling_noise(rng, (1, _COLUMNS), 700, 4)[0]
    ridges, trees = (tiling_noise(rng, (1, _COLUMNS), grain, 2.2)[0] for grain in (260, 7 * metre))
    inland = relief - np.quantile(relief, 1 - share)
    is_near = radius < 300
    hills = np.tanh(1.6 * np.maximum(inland - 0.3 * is_near, 0))
    skyline = hills * (rng.uniform(30, 55) * (1 + 0.2 * ridges) + 0.7 * metre * trees)
    quay = (rng.uniform(1.1, 1.9) * metre if is_near else 1.5) * (inland > 0)

    rows = np.arange(_ROWS)[:, None]
    texture = cv2.resize(tiling_noise(rng, (_ROWS, 1024), 9, 1.4), (_COLUMNS // 2, _ROWS))
    texture = np.tile(texture, 2)
    green = np.array([rng.uniform(50, 88), rng.uniform(80, 98), 50])
    land = rows < skyline
    shore.picture[land] = _opaque(np.outer(1 + 0.2 * texture[land], green))
    # From the top down, so that lower houses stand in front.
    plots = rng.choice(_COLUMNS, int(rng.uniform(0.3, 1.2) * _COLUMNS / (9 * metre)))
    floors = rng.random(len(plots)) ** 2 * 0.6 * skyline[plots] * (not is_near)
    for floor, column in sorted(zip(floors, plots, strict=True), reverse=True):
        if hills[column] > 0.5:
            _paint_house(rng, shore.picture, np.array([column, floor]), metre)
    wall = rows < quay
    wet_foot = np.minimum(0.4 + rows / (0.9 * metre), 1)
    joints = 1 - 0.25 * (np.arange(_COLUMNS) % round(3 * metre) == 0)
    stone = (wet_foot * joints * (1 + 0.07 * texture))[wall] * rng.uniform(0.6, 1.05)
    shore.picture[wall] = _opaque(np.outer(stone, (176, 166, 148)))
    shore.picture[:, inland <= 0] = 0
    return shore


def _opaque(colours: np.ndarray) -> np.ndarray:
    return np.insert(colours.clip(0, 255), 3, 255, axis=1)


def _paint_house(rng: np.random.Generator, picture: np.ndarray, corner: np.ndarray, metre: float) -> None:
    def paint(outline: list[tuple[float, float]], colour: np.ndarray | tuple[int, int, int]) -> None:
        points = np.rint(corner + metre * np.array(outline)).astype(np.int32)
        cv2.fillConvexPoly(picture, points, (*map(float, colour), 255))

    width, height = rng.uniform(4, 9), rng.uniform(3.6, 7)
    walls = rng.choice(_WALLS) * rng.uniform(0.75, 1)
    paint([(0, 0), (width, 0), (width, height), (0, height)], walls)
    paint([(0, 0), (1.2, 0), (1.2, height), (0, height)], walls * 0.72)
    paint(
        [(-0.3, height), (width + 0.3, height), (width - 1, height + 1.2), (1, height + 1.2)], (158, 84, 60)
    )
    if metre > 2:
        for x in np.arange(1.9, width - 0.8, 1.5).tolist():
            for y in np.arange(height - 1.5, 1.5, -2).tolist():
                paint([(x, y), (x + 0.45, y), (x + 0.45, y + 0.8), (x, y + 0.8)], walls * 0.35)
