"""How the frames' clock stands to the log's, before any fit."""

from pathlib import Path

import numpy as np

from seascaffold.datasets.cells import seconds
from seascaffold.datasets.recordings.stills import time_in_name
from seascaffold.datasets.tables import Column
from seascaffold.errors import InputError
from seascaffold.importing.frames import Footage

_SAME_LENGTH = 2.0  # seconds


def frame_times(footage: Footage) -> np.ndarray:
    """Of the frames that are kept."""
    times = [frame.time for frame in footage.seen if frame.stem in footage.files]
    if None in times or len(set(times)) < len(times):
        raise InputError(
            f"{footage.take.recording.path}: an IMU needs a time of its own for each frame, and the "
            "names and EXIF tags do not give one. Give --times TABLE, or --rate for numbered frames."
        )
    return np.array(times)


def likely_offsets(footage: Footage, log_times: np.ndarray, start: str | None, stated: float) -> list[float]:
    """To add to a frame's time: by `--start`, else by one clock, a time in the name or equal lengths."""
    first, last = span(footage)
    if start is not None:
        try:
            return [float(seconds(Column(Path(), "", None, True, [start], [0]))[0]) - first]
        except InputError:
            raise InputError(
                f"--start {start} is no time. Give seconds, or '2025-06-30 14:05:09.25'."
            ) from None
    named = time_in_name(footage.take.recording.path.stem)
    offsets = [stated, *([named - first] if named else [])]
    if abs(np.ptp(log_times) - (last - first)) < _SAME_LENGTH:
        offsets.append(log_times[0] - first)
    return [offset for offset in offsets if first + offset <= log_times[-1] and last + offset >= log_times[0]]


def unfitted_offset(footage: Footage, log_times: np.ndarray, offsets: list[float], source: str) -> float:
    first, last = span(footage)
    if not offsets or first + offsets[0] > log_times[-1] or last + offsets[0] < log_times[0]:
        raise InputError(
            f"{source} runs from {log_times[0]:.3f} to {log_times[-1]:.3f} s and the frames from "
            f"{first:.3f} to {last:.3f} s, and the horizons do not match them up. "
            "Give --start: the log's time at the first frame."
        )
    return offsets[0]


def span(footage: Footage) -> tuple[float, float]:
    times = [frame.time for frame in footage.seen if frame.time is not None]
    return min(times), max(times)
