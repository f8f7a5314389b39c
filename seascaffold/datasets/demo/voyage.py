"""A boat that weaves around a circuit, so that its world holds at any time.

Places are complex numbers: metres north plus i times metres east. Their angle is then a compass bearing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seascaffold.datasets.demo.floaters import Floater, random_boat, random_buoy
from seascaffold.datasets.demo.shore import Shore, random_shore
from seascaffold.datasets.demo.weather import Weather, random_weather


@dataclass(frozen=True, eq=False)
class Sway:
    """A sum of sines."""

    amplitudes: np.ndarray
    periods: np.ndarray
    phases: np.ndarray

    def at(self, time: ArrayLike) -> np.ndarray:
        return np.sin(2 * np.pi * np.asarray(time)[..., None] / self.periods + self.phases) @ self.amplitudes


@dataclass(frozen=True, eq=False)
class Track:
    radius: float
    start: float
    turn_rate: float
    """Radians per second around the circuit."""
    weave: Sway
    roll: Sway
    pitch: Sway

    def position(self, time: ArrayLike) -> np.ndarray:
        return (self.radius + self.weave.at(time)) * np.exp(
            1j * (self.start + self.turn_rate * np.asarray(time))
        )

    def angles(self, time: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Roll, pitch and yaw in degrees. The bow points where the boat goes."""
        course = self.position(np.add(time, 0.01)) - self.position(np.add(time, -0.01))
        return self.roll.at(time), self.pitch.at(time), np.angle(course, deg=True) % 360


@dataclass(frozen=True, eq=False)
class Voyage:
    track: Track
    weather: Weather
    shores: list[Shore]
    """The farthest first."""
    floaters: list[Floater]
    noise_seed: int


def random_voyage(rng: np.random.Generator) -> Voyage:
    track = _random_track(rng)
    weather = random_weather(rng, sun_bearing=float(np.radians(track.angles(rng.uniform(-15, 45))[2])))
    sea_room = rng.choice([rng.uniform(22, 40), rng.uniform(40, 130)])
    shores = [
        random_shore(rng, rng.uniform(450, 800), share=rng.uniform(0.35, 0.6)),
        random_shore(rng, track.radius + sea_room, share=rng.uniform(0.25, 0.5)),
    ]
    floaters = _random_floaters(rng, track.radius, min(sea_room - 6, 45))
    return Voyage(track, weather, shores, floaters, int(rng.integers(2**32)))


def _random_track(rng: np.random.Generator) -> Track:
    def sway(amplitude: float, period: float) -> Sway:
        periods = period * rng.uniform(0.8, 1.2, 2) * (1, 0.55)
        return Sway(amplitude * np.array([0.7, 0.3]), periods, rng.uniform(0, 2 * np.pi, 2))

    radius, speed, swell = rng.uniform(22, 36), rng.uniform(1.8, 2.6), rng.uniform(0.4, 1)
    start, turn_rate = rng.uniform(0, 2 * np.pi), rng.choice([-1, 1]) * speed / radius
    return Track(radius, start, turn_rate, sway(0.6, 18), roll=sway(7 * swell, 5), pitch=sway(4 * swell, 4))


def _random_floaters(rng: np.random.Generator, radius: float, farthest: float) -> list[Floater]:
    """Spread evenly along the circuit, and clear of it: buoys close by on both sides, boats farther out."""

    def places(offsets: np.ndarray) -> list[complex]:
        turns = (np.arange(len(offsets)) + rng.uniform(0, 0.6, len(offsets))) / len(offsets) + rng.random()
        return ((radius + offsets) * np.exp(2j * np.pi * turns)).tolist()

    buoys = places(rng.uniform(1.9, 3.4, 11) * rng.choice([-1, 1], 11, p=[0.25, 0.75]))
    boats = places(5.5 + (farthest - 5.5) * rng.random(7) ** 3)
    return [random_buoy(rng, place) for place in buoys] + [random_boat(rng, place) for place in boats]
