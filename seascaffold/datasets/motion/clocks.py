"""The times of a log's samples, in seconds."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from seascaffold.datasets.cells import is_calendar, numbers, refuse_day_counts, seconds
from seascaffold.datasets.motion.samples import SAME_CLOCK, Ambiguous, Conventions
from seascaffold.datasets.tables import Column, Table
from seascaffold.errors import InputError

_SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_STEPS = (0.0009, 5)  # seconds between an IMU's samples
_UNIX_TIMES = (1e9, 4e9)  # the years 2001 to 2096
_DAY = 86_400
_RATE = re.compile(r"(?:rate|frequency)\W*(\d+(?:[.,]\d+)?)\s*Hz", re.IGNORECASE)


def log_times(path: Path, table: Table, conventions: Conventions) -> np.ndarray:
    columns, wanted = table.columns, conventions.imu_time
    recorded = _recorded(table, conventions) if wanted != "header" else None
    stamps = _stamps(table, conventions) if "stamp" in columns and wanted in (None, "header") else None
    if recorded is not None and stamps is not None:
        if abs(np.ptp(recorded) - np.ptp(stamps)) > 0.05 * np.ptp(recorded) + 0.1:
            raise Ambiguous(
                f"{path} has two clocks that disagree: it was recorded over {np.ptp(recorded):.1f} s, "
                f"and its header stamps span {np.ptp(stamps):.1f} s",
                "imu_time",
                ["header", "recorded"],
            )
        shared = stamps[0] > _UNIX_TIMES[0] or abs(stamps[0] - recorded[0]) < SAME_CLOCK
        return stamps if shared else recorded
    for times in (stamps, recorded, _counted(table)):
        if times is not None:
            return times
    raise InputError(
        f"{path} has no column of times. Name it with --imu-time, or if it counts samples, head it `counter` "
        "and put a line such as `Sample rate: 50 Hz` above the header."
    )


def frame_seconds(column: Column) -> list[float]:
    """Frames may be any time apart, so a number is in seconds unless it names a unit or gives a date."""
    times = seconds(column)
    dated = [] if column.unit or not len(times) else _dating_units(times[0])
    return (times * _SECONDS[dated[0] if dated else "s"]).tolist()


def _dating_units(value: float) -> list[str]:
    return [unit for unit, factor in _SECONDS.items() if _UNIX_TIMES[0] < value * factor < _UNIX_TIMES[1]]


def _in_seconds(column: Column, unit: str | None = None) -> np.ndarray:
    """A number's unit, where none is named, is the one that gives a date or else an IMU's usual rate."""
    if is_calendar(column):
        times = seconds(column)
        return np.unwrap(times, period=_DAY) if times.max() < _DAY else times
    if unit or column.unit:
        return numbers(replace(column, unit=_SECONDS[unit] if unit else column.unit))
    values = numbers(column)
    distinct = np.unique(values)
    if len(distinct) < 2:
        return values
    refuse_day_counts(column, distinct)
    step = np.percentile(np.diff(distinct), 75)  # above the jitter within a burst
    likely = [unit for unit, factor in _SECONDS.items() if _STEPS[0] < step * factor < _STEPS[1]]
    dated = _dating_units(values[0])
    units = [unit for unit in dated if unit in likely] or likely or dated or list(_SECONDS)
    if len(units) > 1:
        raise Ambiguous(f"{column.path}: the times, {step:g} apart, name no unit", "imu_time_unit", units)
    return values * _SECONDS[units[0]]


def _recorded(table: Table, conventions: Conventions) -> np.ndarray | None:
    time, date = table.columns.get("time"), table.columns.get("date")
    if time is None:
        return seconds(date) if date and ":" in date.cells[0] else None
    if date and re.match(r"\d\d?:", time.cells[0]):
        time = replace(
            time, cells=[f"{day} {hour}" for day, hour in zip(date.cells, time.cells, strict=True)]
        )
    return _in_seconds(time, conventions.imu_time_unit)


def _stamps(table: Table, conventions: Conventions) -> np.ndarray | None:
    """A ROS message's own time, which a driver may leave at zero."""
    if "nanoseconds" in table.columns:
        stamps = numbers(table.columns["stamp"]) + numbers(table.columns["nanoseconds"]) / 1e9
    else:
        stamps = _in_seconds(table.columns["stamp"], conventions.imu_time_unit)
    return stamps if np.ptp(stamps) else None


def _counted(table: Table) -> np.ndarray | None:
    """Xsens's counters, from the first sample. They wrap."""
    if "sampletimefine" in table.columns and all(table.columns["sampletimefine"].cells):
        ticks = np.unwrap(numbers(table.columns["sampletimefine"]), period=2**32)
        # An MTi ticks at 10 kHz, and a DOT at 1 MHz.
        return (ticks - ticks[0]) * (1e-4 if np.median(np.diff(ticks)) < 5000 else 1e-6)
    if "counter" in table.columns and (rate := _RATE.search(table.title)):
        counts = np.unwrap(numbers(table.columns["counter"]), period=2**16)
        return (counts - counts[0]) / float(rate[1].replace(",", "."))
    return None
