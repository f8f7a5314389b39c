"""Letting the horizons in the frames decide how a log is to be read, and how the camera sits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.motion.attitude import AttitudeLog
from seascaffold.errors import InputError
from seascaffold.geometry.alignment import Alignment, Verticals, align_at, offset_costs, refine
from seascaffold.geometry.sighting import Sighting

_LEAST_SIGHTINGS = 8
_DECISIVE = 8.0  # the least difference in cost that settles a question
_REACH = 2.0  # seconds around a likely offset
_OFFSET_DOUBT = 0.5  # seconds; on a still boat, any offset fits
_FAR_SIGHTINGS, _FAR_STEP, _FAR_RIVALS = 16, 0.25, 4
_MOST_ERROR = 2.0  # degrees, in the median
_STRAY = 5.0  # degrees


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to read the log, and the mounting that goes with it before any fit."""

    log: AttitudeLog
    mounting: Rotation
    mirrored: bool = False

    @cached_property
    def verticals(self) -> Verticals:
        return Verticals(self.log.times, self.log.attitudes.as_matrix()[:, 2].T.copy())

    def in_a_mirror(self) -> Reading:
        """With pitch and yaw negated, as when the log's z is up and was taken to be down."""
        flipped = Rotation.from_quat(self.log.attitudes.as_quat() * (1, -1, -1, 1))
        return Reading(replace(self.log, attitudes=flipped), self.mounting, mirrored=True)


@dataclass(frozen=True)
class _Trial:
    reading: Reading
    fit: Alignment
    expected: bool

    @property
    def cost(self) -> float:
        """Axes that differ by a quarter turn fit equally well, but a camera is likely to look ahead."""
        ahead, aside, _ = (self.reading.mounting.inv() * self.fit.mounting).apply([1, 0, 0])
        turned = ahead < abs(aside) and self.reading.log.axes not in ("frd", "flu")
        return self.fit.cost + _DECISIVE * (1.5 * turned + (not self.expected))


def fit_readings(
    readings: list[Reading], sightings: list[Sighting], offsets: list[float], source: str, *, search: bool
) -> tuple[list[Reading], Alignment | None]:
    """The readings and mirror images that the horizons leave standing, the best first, and its fit if any.

    The fit is near one of the `offsets`, unless a `search` of the whole log finds a clearly better one.
    """
    if len(sightings) < _LEAST_SIGHTINGS:
        return readings, None
    rivals = readings + [reading.in_a_mirror() for reading in readings]
    trials = [_Trial(each, _fit_near(each, sightings, offset), True) for each in rivals for offset in offsets]
    for reading in rivals if search and len(sightings) >= _FAR_SIGHTINGS else []:
        far = (
            at
            for at in _alike_stretches(reading, sightings)
            if all(abs(at - near) > _REACH for near in offsets)
        )
        trials += [_Trial(reading, _fit_near(reading, sightings, offset), False) for offset in far]
    trials = [trial for trial in trials if len(trial.fit.errors_in_log) >= _LEAST_SIGHTINGS]
    if not trials:
        return readings, None

    least = min(trial.cost for trial in trials)
    standing = [trial for trial in trials if trial.cost < least + _DECISIVE]
    standing = [trial for trial in standing if trial.expected] or standing
    best = min(standing, key=lambda trial: (trial.reading.mirrored, trial.cost))
    if (error := np.median(best.fit.errors_in_log)) > _MOST_ERROR:
        raise InputError(
            f"{source} does not move as the horizon in the frames does: at best they differ by {error:.1f}°. "
            "Check that it is this recording's log, and give --start, --imu-axes or --imu-angles. "
            "--no-fit takes it as it is, and --no-imu leaves a bag's out."
        )
    if not best.expected and np.ptp([trial.fit.clock_offset for trial in standing]) > _REACH:
        raise InputError(
            f"Several stretches of {source} fit the horizons. "
            "Give --start: the log's time at the first frame."
        )
    trusted = [each for each, error in zip(sightings, best.fit.errors, strict=True) if error < _STRAY]
    left = list(dict.fromkeys(trial.reading for trial in (best, *standing)))
    return left, refine(trusted, best.reading.verticals, best.fit)


def _fit_near(reading: Reading, sightings: list[Sighting], offset: float) -> Alignment:
    steps = np.linspace(-_REACH, _REACH, 201)
    costs = offset_costs(sightings, reading.verticals, offset + steps, reading.mounting)
    best = steps[(costs + np.log1p((steps / _OFFSET_DOUBT) ** 2)).argmin()]
    return align_at(sightings, reading.verticals, offset + float(best), reading.mounting)


def _alike_stretches(reading: Reading, sightings: list[Sighting]) -> Iterator[float]:
    """The few offsets, anywhere in the log, at which the boat moves most as the horizon does."""
    some = sightings[:: len(sightings) // _FAR_SIGHTINGS]
    # A log's clock may jump by years, so only the seconds that it has are tried.
    seconds = np.unique(np.floor(reading.log.times)) - some[len(some) // 2].time
    offsets = np.add.outer(seconds, np.arange(0, 1, _FAR_STEP)).ravel()
    costs = offset_costs(some, reading.verticals, offsets, reading.mounting, rounds=1)
    for _ in range(_FAR_RIVALS):
        yield (best := float(offsets[costs.argmin()]))
        costs[np.abs(offsets - best) <= _REACH] = np.inf
