"""The ways to read an IMU's log, and the questions that they leave for the user."""

from collections.abc import Callable

import numpy as np

from seascaffold.datasets.lens_files import Lens
from seascaffold.datasets.motion.attitude import attitude_of
from seascaffold.datasets.motion.samples import Ambiguous, Conventions, Motion
from seascaffold.errors import InputError
from seascaffold.importing.fitting import Reading

_STILL = 0.3  # degrees of pitch, within which its sign does not matter


def readings_of(
    read: Callable[[Conventions], Motion], conventions: Conventions, lens: Lens
) -> tuple[list[Reading], Ambiguous | None]:
    """Every way to read the log that it leaves open, and the first question that the user would be asked."""
    try:
        log = attitude_of(read(conventions), conventions)
    except Ambiguous as question:
        if getattr(conventions, question.setting):
            raise
        readings = []
        for choice in question.choices(conventions):
            try:
                readings += readings_of(read, choice, lens)[0]
            except InputError:
                continue
        if not readings:
            raise
        if question.setting == "imu_axes" and lens.camera_to_imu is not None:
            return [min(readings, key=lambda reading: reading.mounting.magnitude())], None
        return readings, question
    return [Reading(log, lens.mounting(log))], None


def require_settled(
    readings: list[Reading],
    question: Ambiguous | None,
    conventions: Conventions,
    source: str,
    *,
    fitted: bool,
) -> None:
    first = readings[0]
    if first.mirrored and conventions.imu_axes:
        raise InputError(
            f"{source}: the horizons mirror the axes {first.log.axes}. Correct or drop --imu-axes."
        )
    if question and sum(reading.mirrored == first.mirrored for reading in readings) > 1:
        raise question
    either_way = not fitted or any(reading.mirrored != first.mirrored for reading in readings)
    sines = first.verticals.downs[0]
    if first.log.assumed and either_way and np.degrees(np.abs(sines).max()) > _STILL:
        raise Ambiguous(
            f"{source}: neither an accelerometer nor the horizons tell whether positive pitch is bow up "
            "(frd, as on ships and aircraft) or bow down (flu, as in ROS)",
            "imu_axes",
            ["frd", "flu"],
        )
