"""The camera's mounting and clock offset, fitted so that an attitude log explains the horizons seen."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from seascaffold.geometry.sighting import Sighting

_NOISE = np.radians(0.6)  # of a sighting's vertical
_WILD = np.radians(6)  # a sighting that is further off, or outside the log, costs no more
_YAW_DOUBT = np.radians(25)
_ROUNDS = 4  # of reweighting
_AT_ONCE = 2000  # offsets
_EDGE_WIDTHS = np.radians([0.2, 0.08])
_SKY_BELOW = np.radians(2)
_STARTS = 4
_EITHER_WAY = (-0.7, 0, 0.7)
_LEAST_SUPPORT = 0.03


@dataclass(frozen=True, eq=False)
class Verticals:
    """Gravity (samples, 3) in the boat's axes, at rising `times`."""

    times: np.ndarray
    downs: np.ndarray

    def at(self, times: np.ndarray) -> np.ndarray:
        """(..., 3), and zero outside the log."""
        return np.stack([np.interp(times, self.times, axis, 0, 0) for axis in self.downs.T], axis=-1)


@dataclass(frozen=True, eq=False)
class Alignment:
    """`errors` (sightings,) are in degrees, and infinite outside the log.

    `cost` is a negative log likelihood. `open_sea` tells that the true horizon was found, not only a shore.
    """

    mounting: Rotation
    clock_offset: float
    errors: np.ndarray
    cost: float
    open_sea: bool = False

    @property
    def errors_in_log(self) -> np.ndarray:
        return self.errors[np.isfinite(self.errors)]


def offset_costs(
    sightings: list[Sighting], log: Verticals, offsets: np.ndarray, guess: Rotation, rounds: int = _ROUNDS
) -> np.ndarray:
    """The cost (offsets,) of the best mounting at each. Only its yaw leans towards that of the `guess`."""
    batches = np.array_split(offsets, 1 + len(offsets) // _AT_ONCE)
    return np.concatenate([_cost(_fit(sightings, log, batch, guess, rounds)[1]) for batch in batches])


def align_at(sightings: list[Sighting], log: Verticals, offset: float, guess: Rotation) -> Alignment:
    (matrix,), (errors,) = _fit(sightings, log, np.array([offset]), guess)
    return Alignment(Rotation.from_matrix(matrix), offset, np.degrees(errors), float(_cost(errors)))


def _fit(
    sightings: list[Sighting], log: Verticals, offsets: np.ndarray, guess: Rotation, rounds: int = _ROUNDS
) -> tuple[np.ndarray, np.ndarray]:
    """Wahba's problem, reweighted: mountings (offsets, 3, 3), errors (offsets, sightings)."""
    seen = np.array([sighting.down for sighting in sightings])
    logged = log.at(offsets[:, None] + [sighting.time for sighting in sightings])
    # On a still boat, gravity says nothing of the yaw.
    leaning = (_NOISE / _YAW_DOUBT) ** 2 * np.outer(guess.apply([1, 0, 0]), [1, 0, 0])
    weights = np.ones(logged.shape[:2])
    for _ in range(rounds):
        left, _, right = np.linalg.svd((logged * weights[..., None]).mT @ seen + leaning)
        left[..., 2] *= np.linalg.det(left @ right)[:, None]
        errors = np.linalg.norm(logged @ left @ right - seen, axis=-1)
        weights = 1 / (1 + (errors / _NOISE) ** 2)
    return left @ right, np.where(logged.any(axis=-1), errors, np.inf)


def _cost(errors: np.ndarray) -> np.ndarray:
    return 2 * np.log1p((np.minimum(errors, _WILD) / _NOISE) ** 2).sum(axis=-1)


def refine(sightings: list[Sighting], log: Verticals, rough: Alignment) -> Alignment:
    """Move the horizon onto the edge that follows the log in every frame, and has no open sky below it."""
    times = np.array([sighting.time for sighting in sightings]) + rough.clock_offset
    frame = np.repeat(np.arange(len(sightings)), [len(sighting.edges) for sighting in sightings])
    edges = np.vstack([sighting.edges for sighting in sightings])
    weights = np.concatenate([sighting.weights for sighting in sightings]) / len(sightings)

    def moved(step: np.ndarray) -> tuple[Rotation, float]:
        """A unit of each of the four moves a swaying boat's horizon by about as much."""
        return rough.mounting * Rotation.from_rotvec(step[:3] * (1, 1, 5), degrees=True), step[3] / 10

    def support(step: np.ndarray, width: float) -> float:
        mounting, delay = moved(step)
        downs = log.at(times + delay) @ mounting.as_matrix()
        dips = np.einsum("ij,ij->i", edges, downs[frame]) / width
        below = (dips > 3) & (dips * width < _SKY_BELOW)
        return float(weights @ ((np.exp(-0.5 * dips**2) - below) * downs.any(axis=1)[frame]))

    def loss(step: np.ndarray, width: float) -> float:
        return 0.002 * (step[2:] ** 2).sum() - support(step, width)

    def climb(step: np.ndarray) -> np.ndarray:
        for width in _EDGE_WIDTHS:
            simplex = step + np.vstack([np.zeros(4), 0.2 * np.eye(4)])
            options = {"initial_simplex": simplex, "xatol": 0.01, "fatol": 1e-3}
            step = minimize(loss, step, (width,), "Nelder-Mead", options=options).x
        return step

    grid = np.array(
        list(product(np.arange(-1.5, 1.6, 0.5), np.arange(-2.4, 1, 0.3), _EITHER_WAY, _EITHER_WAY))
    )
    starts = sorted(grid, key=lambda start: loss(start, _EDGE_WIDTHS[0]))[:_STARTS]
    step = min(map(climb, starts), key=lambda top: loss(top, _EDGE_WIDTHS[-1]))
    if support(step, _EDGE_WIDTHS[-1]) < _LEAST_SUPPORT:
        return rough
    mounting, delay = moved(step)
    return replace(rough, mounting=mounting, clock_offset=rough.clock_offset + delay, open_sea=True)
