"""An IMU's log in delimited text, whatever wrote it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from seascaffold.datasets.cells import numbers
from seascaffold.datasets.headers import Heading, squash
from seascaffold.datasets.motion import columns as known
from seascaffold.datasets.motion.clocks import log_times
from seascaffold.datasets.motion.samples import Conventions, Motion
from seascaffold.datasets.tables import Table, read_table
from seascaffold.errors import InputError

_WANTED = "roll and pitch, or qx, qy, qz and qw, or gyro_x to gyro_z and acc_x to acc_z"


def read_log(path: Path, conventions: Conventions | None = None) -> Motion:
    conventions = conventions or Conventions()
    clock = known.CLOCK
    if conventions.imu_time not in (None, "header", "recorded"):
        clock = replace(clock, names=(squash(str(conventions.imu_time)),))
    table = read_table(path, [clock, *known.CLOCKS, *known.READINGS], (known.gives_attitude, _WANTED))
    if clock is not known.CLOCK:
        if clock.names[0] not in table.columns:
            raise InputError(f"{path} has no column {conventions.imu_time}. Correct --imu-time.")
        table.columns["time"] = table.columns[clock.names[0]]

    filled = {name for name, column in table.columns.items() if any(column.cells)}
    quaternion = next((headings for headings in known.ORIENTATIONS if known.has(filled, headings)), [])
    angles = known.ANGLES[: 2 + ("yaw" in filled)] if known.has(filled, known.ANGLES[:2]) else []
    rates = known.GYROSCOPE if known.has(filled, known.GYROSCOPE) else []
    table = _rows_with(table, quaternion or angles or rates)

    quaternions, units = _values(table, quaternion), {}
    if quaternions is not None and quaternions[:, :3].any():
        angles = rates = []
    elif angles:
        rates = []
    for name, headings in (("angles", angles[:2]), ("gyroscope", rates)):
        if unit := _unit(table, headings, name):
            units[name] = unit
    forces = known.ACCELEROMETER if known.has(filled, known.ACCELEROMETER) else []
    has_forces = rates or all(all(table.columns[heading.names[0]].cells) for heading in forces)
    tilts = _values(table, angles)
    return Motion(
        str(path),
        log_times(path, table, conventions),
        quaternions,
        None if tilts is None else np.pad(tilts, ((0, 0), (0, 3 - len(angles)))),
        _values(table, rates),
        _values(table, forces if has_forces else []),
        units,
        unnamed=any(heading in known.NUMBERED_QUATERNION for heading in quaternion),
        from_ros="stamp" in table.columns and not angles,  # no standard message has angles
    )


def _rows_with(table: Table, headings: list[Heading]) -> Table:
    """A logger of several sensors leaves the IMU's cells empty in the others' rows."""
    cells = zip(*(table.columns[heading.names[0]].cells for heading in headings), strict=True)
    rows = [row for row, values in enumerate(cells) if any(values)]
    first = next(iter(table.columns.values()))
    if len(rows) < 2:
        raise InputError(f"{first.path} has fewer than two samples. Give the whole log, or none.")
    if len(rows) == len(first.cells):
        return table
    return Table(table.title, {name: column.select(rows) for name, column in table.columns.items()})


def _values(table: Table, headings: list[Heading]) -> np.ndarray | None:
    """(samples, headings), as they are written."""
    columns = [numbers(replace(table.columns[heading.names[0]], unit=None)) for heading in headings]
    return np.column_stack(columns) if columns else None


def _unit(table: Table, headings: list[Heading], name: str) -> str | None:
    """deg or rad, if the header or the title names one."""
    factors = {table.columns[heading.names[0]].unit for heading in headings}
    if len(factors - {None}) > 1:
        path = table.columns[headings[0].names[0]].path
        raise InputError(f"{path} mixes degrees and radians in its {name}. Give them in one unit.")
    named = {"deg" if factor == 1 else "rad" for factor in factors if factor}
    ending = r"\s*/\s*s" if name == "gyroscope" else r"\b(?!\s*/)"
    titled = set(re.findall(rf"\b(deg|rad)(?:rees|ians)?{ending}", table.title.lower()))
    found = named or titled
    return found.pop() if headings and len(found) == 1 else None
