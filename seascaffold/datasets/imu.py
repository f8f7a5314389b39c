"""A voyage's log of the boat's attitude."""

import re
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.cells import ANGLE_UNITS, TIME, numbers, refuse_day_counts, refuse_restarts, seconds
from seascaffold.datasets.headers import Heading
from seascaffold.datasets.tables import Column, read_table
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import rotation_from_angles

MAX_GAP = 0.5  # seconds between samples: the default of horizon.max_gap, for commands that read no params
_HEADINGS = (
    TIME,
    Heading(("roll",), ANGLE_UNITS),
    Heading(("pitch",), ANGLE_UNITS),
    Heading(("yaw",), ANGLE_UNITS, False),
)

# Loggers stamp a burst of samples with one time. Those of a burst differ by less than this many degrees.
_BURST = 1.0


def read_imu(path: Path) -> tuple[np.ndarray, Rotation]:
    """Strictly rising times (samples,) in seconds, and the attitude at each."""
    table = read_table(path, _HEADINGS)
    time, roll, pitch = (table.columns[name] for name in ("time", "roll", "pitch"))
    angles = [roll, pitch]
    if "yaw" in table.columns and any(table.columns["yaw"].cells):
        angles.append(table.columns["yaw"])
    _require_clear_units(angles, table.title)
    degrees = [numbers(column) for column in angles]
    for column, values in zip(angles, degrees, strict=True):
        if (np.abs(values) > 360).any() and column.name != "yaw":
            raise column.error(int(np.argmax(np.abs(values) > 360)), "is more than a turn. Give degrees.")
    refuse_restarts(path, written := seconds(time))
    times, first, same_time = np.unique(written, return_index=True, return_inverse=True)
    if len(times) < 2:
        raise InputError(f"{path} has fewer than two samples. Add the log's rows, or remove the file.")
    refuse_day_counts(time, times)
    tilt = np.column_stack(degrees[:2])
    differs = np.abs((tilt - tilt[first[same_time]] + 180) % 360 - 180).max(axis=1) > _BURST
    if differs.any():
        raise time.error(
            int(np.argmax(differs)),
            "occurs twice, with different attitudes. Give times more decimals, and each log its own voyage.",
        )
    return times, rotation_from_angles(*(values[first] for values in degrees))


def write_imu(path: Path, times: np.ndarray, attitudes: Rotation) -> None:
    rows = np.column_stack([times, attitudes.as_euler("ZYX", degrees=True)[:, ::-1]])
    np.savetxt(path, rows, ["%.6f", "%.4f", "%.4f", "%.4f"], ",", header="time,roll,pitch,yaw", comments="")


def _require_clear_units(angles: list[Column], title: str) -> None:
    named = any(column.unit == ANGLE_UNITS["rad"] for column in angles)
    if named or re.search(r"\brad(ians?)?\b(?!/)", title, re.IGNORECASE):
        for column in angles:
            if column.unit is None:
                raise InputError(
                    f"{column.path} mentions radians, but {column.name} has no unit. "
                    f"Head that column '{column.name} (rad)' or '{column.name} (deg)'."
                )
