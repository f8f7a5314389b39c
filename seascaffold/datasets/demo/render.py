"""One frame of a voyage, with its ground truth."""

from dataclasses import dataclass

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, SKY, UNKNOWN, WATER
from seascaffold.datasets.demo.canvas import NOTHING, SHORE, Canvas
from seascaffold.datasets.demo.rig import Rig
from seascaffold.datasets.demo.voyage import Voyage
from seascaffold.geometry.attitude import rotation_from_angles

# Nobody draws the edge of a smaller speck, and the MODS protocol discards a prediction of it.
_LEAST_LAND_PIXELS = 25


@dataclass(frozen=True)
class Sighting:
    label: str
    box: tuple[int, int, int, int]
    """x0, y0, x1, y1, tight around what is visible."""
    pixels: int
    range: float
    """Metres along the water."""
    bearing: float
    """Degrees from the bow to the obstacle's middle, positive to starboard."""


@dataclass(frozen=True, eq=False)
class View:
    image: np.ndarray
    mask: np.ndarray
    below_horizon: np.ndarray
    water_edges: list[np.ndarray]
    """Polylines (points, 2) along the shore's waterline. They run on behind boats and buoys."""
    obstacles: list[Sighting]


def render(voyage: Voyage, rig: Rig, time: float) -> View:
    roll, pitch, yaw = voyage.track.angles(time)
    position = complex(voyage.track.position(time))
    rays = rig.rays(rotation_from_angles(roll, pitch, yaw))
    canvas = Canvas(rays, float(rig.camera.matrix[0, 0]), position, voyage.weather, time)
    for shore in voyage.shores:
        canvas.draw_shore(shore)
    below_horizon = canvas.dip > 0
    water_edges = _water_edges(canvas.owner == SHORE, below_horizon)
    floaters = sorted(voyage.floaters, key=lambda floater: -abs(floater.position - position))
    for number, floater in enumerate(floaters):
        canvas.draw_floater(floater, number)

    colours = canvas.colours()
    mask = np.where(below_horizon, np.uint8(WATER), np.uint8(SKY))
    mask[canvas.owner != NOTHING] = OBSTACLE
    hull, deck = rig.bow
    colours[hull], mask[hull], canvas.owner[hull] = deck * voyage.weather.daylight, UNKNOWN, NOTHING

    obstacles = []
    for number in np.unique(canvas.owner[canvas.owner >= 0]):
        floater, visible = floaters[number], canvas.owner == number
        x, y, width, height = cv2.boundingRect(visible.view(np.uint8))
        offset = (floater.position - position) * np.exp(-1j * np.radians(yaw))
        box, bearing = (x, y, x + width, y + height), float(np.angle(offset, deg=True))
        obstacles.append(Sighting(floater.label, box, int(visible.sum()), float(abs(offset)), bearing))
    rng = np.random.default_rng([voyage.noise_seed, round(time * 1000) % 2**32])
    return View(_photograph(colours, rng), mask, below_horizon, water_edges, obstacles)


def _photograph(colours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A slightly soft lens and a noisy sensor."""
    noise = 0.006 * rng.standard_normal(colours.shape[:2], np.float32)
    exposed = cv2.GaussianBlur(colours, (3, 3), 0.5) + cv2.merge([noise] * 3)
    return cv2.convertScaleAbs(exposed, alpha=255)


def _water_edges(land: np.ndarray, below_horizon: np.ndarray) -> list[np.ndarray]:
    """The foot of the land, broken where it ends or a nearer shore begins."""
    height = len(land)
    foot = height - land[::-1].argmax(axis=0)
    columns = np.flatnonzero(foot < height)
    columns = columns[below_horizon[foot[columns], columns]]
    breaks = np.flatnonzero((np.diff(columns) > 2) | (np.abs(np.diff(foot[columns])) > 1)) + 1
    edges = []
    for run in np.split(columns, breaks):
        if len(run) >= 4 and land[:, run].sum() >= _LEAST_LAND_PIXELS:
            points = np.column_stack([run + 0.5, foot[run]]).astype(np.float32)
            points[[0, -1], 0] += (-0.5, 0.5)
            edges.append(cv2.approxPolyDP(points, 1, closed=False)[:, 0])
    return edges
