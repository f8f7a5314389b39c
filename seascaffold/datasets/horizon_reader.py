"""From the user's horizon masks and IMU logs to a horizon for each frame."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import compress
from pathlib import Path

import numpy as np

from seascaffold.datasets.calibration import Calibration, read_calibration
from seascaffold.datasets.images import read_binary_mask, require_same_shape, size_of
from seascaffold.datasets.imu import read_imu
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import HorizonSources
from seascaffold.datasets.threads import in_threads
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import attitude_at, down_in_camera
from seascaffold.geometry.horizon import (
    MAX_ROLL,
    Horizon,
    horizon_from_gravity,
    horizon_from_mask,
    is_upright,
)
from seascaffold.progress import progress

# The share of a mask's pixels that may lie on the wrong side of the curve through its boundary.
_MAX_MISFIT = 0.02


def collect_horizons(
    voyages: list[HorizonSources],
    index: Mapping[str, FrameInfo],
    *,
    band: float,
    field_of_view: float,
    max_gap: float,
) -> dict[str, Horizon]:
    """The frames that have a horizon, in the order of the index."""
    total = sum(len(sources.masks) + len(sources.times) for sources in voyages)
    found = (
        item for sources in voyages for item in voyage_horizons(sources, index, band, field_of_view, max_gap)
    )
    horizons = dict(iter(progress(found, "horizon", total)))
    return {name: horizons[name] for name in index if name in horizons}


def voyage_horizons(
    sources: HorizonSources, index: Mapping[str, FrameInfo], band: float, field_of_view: float, max_gap: float
) -> Iterator[tuple[str, Horizon]]:
    if sources.calibration:
        calibration = read_calibration(sources.calibration)
        camera_for = cache(calibration.camera)
        for name in (*sources.masks, *sources.times):
            frame = index[name]
            require_same_shape(sources.calibration, camera_for(frame.size).size, frame.image, frame.size)
            field_of_view = camera_for(frame.size).field_of_view
        if sources.log:
            for name, down in _gravity(sources.log, sources.times, calibration, max_gap).items():
                yield name, horizon_from_gravity(camera_for(index[name].size), down, band)
    jobs = (
        partial(_from_mask, path, index[name], field_of_view, band) for name, path in sources.masks.items()
    )
    yield from zip(sources.masks, in_threads(jobs), strict=True)


def _from_mask(path: Path, frame: FrameInfo, field_of_view: float, band: float) -> Horizon:
    mask = read_binary_mask(path)
    require_same_shape(path, size_of(mask), frame.image, frame.size)
    horizon = horizon_from_mask(mask, field_of_view, band)
    if np.count_nonzero(horizon.below(size_of(mask)) != mask) > _MAX_MISFIT * mask.size:
        raise InputError(f"{path} shows no horizon. Make it zero above one smooth line, and non-zero below.")
    return horizon


def _gravity(
    log: Path, frame_times: Mapping[str, float], calibration: Calibration, max_gap: float
) -> dict[str, np.ndarray]:
    """The direction of gravity in camera axes, for each frame that the log covers."""
    log_times, attitudes = read_imu(log)
    times = np.array(list(frame_times.values())) + calibration.clock_offset
    if not ((times >= log_times[0]) & (times <= log_times[-1])).any():
        raise InputError(
            f"{log} and the frames use different clocks: the log runs from {log_times[0]:.3f} to "
            f"{log_times[-1]:.3f} s, and the frames, with their clock_offset, from {times.min():.3f} to "
            f"{times.max():.3f} s. Use one unit and time zone, or set clock_offset in calibration.yaml."
        )
    covered, attitude = attitude_at(times, log_times, attitudes, max_gap)
    if not covered.any():
        raise InputError(
            f"{log}: every frame falls in a gap of over {max_gap:g} s; the samples are typically "
            f"{np.median(np.diff(log_times)):g} s apart. Give times in seconds, or raise horizon.max_gap."
        )
    down = down_in_camera(attitude, calibration.mounting.rotation())
    upright = is_upright(down)
    if upright.mean() < 0.5:
        raise InputError(
            f"{log} and the mounting roll the camera by over {MAX_ROLL}° in most frames. A level boat has "
            "roll 0 and pitch 0, with z down. Convert the log, and turn upside-down frames upright."
        )
    names = compress(compress(frame_times, covered), upright)
    return dict(zip(names, down[upright], strict=True))
