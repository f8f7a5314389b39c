"""An IMU log against its voyage's frames: gaps, and columns in another convention."""

from collections.abc import Iterator
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.checking.columns import X, edge_rows, horizon_rows, unit
from seascaffold.checking.conventions import better_reading
from seascaffold.checking.findings import Finding, Kind
from seascaffold.checking.scene import Scene
from seascaffold.datasets.calibration import Calibration, read_calibration
from seascaffold.datasets.imu import read_imu
from seascaffold.datasets.inventory import HorizonSources
from seascaffold.geometry.attitude import attitude_at, down_in_camera
from seascaffold.geometry.horizon import horizon_from_gravity, is_upright

_MOST_FRAMES = 100  # of a voyage, to compare the readings on
_SHORTEST_EDGE = 1 / 8  # of the width
_WILD_PITCH = 15  # degrees, typically; no boat is thrown about so


def check_log(scene: Scene, sources: HorizonSources, max_gap: float) -> Iterator[Finding]:
    if not (sources.log and sources.calibration):
        return
    calibration, (log_times, log) = read_calibration(sources.calibration), read_imu(sources.log)
    names, times = list(sources.times), np.array(list(sources.times.values())) + calibration.clock_offset
    covered, attitude = attitude_at(times, log_times, log, max_gap)
    yield from _gaps(sources.log, log_times, names, times, covered, max_gap)

    pitch = log.as_euler("ZYX", degrees=True)[:, 1]
    if (swing := np.median(np.abs(pitch - np.median(pitch)))) > _WILD_PITCH:
        detail = f"{sources.log} typically pitches by {swing:.0f}°: if its angles are degrees, head them so"
        yield Finding(Kind.imu_axes, names[0], detail, swing, stops=True)
    elif covered.any():
        yield from _convention(scene, sources.log, calibration, list(compress(names, covered)), attitude)


def _gaps(
    log: Path, log_times: np.ndarray, names: list[str], times: np.ndarray, covered: np.ndarray, max_gap: float
) -> Iterator[Finding]:
    """Each frame without an attitude, and the longest gap that falls between frames."""
    rows = np.searchsorted(log_times, times)
    for name, time, row in compress(zip(names, times, rows, strict=True), ~covered):
        if 0 < row < len(log_times):
            start, end = log_times[row - 1 : row + 1]
            yield Finding(
                Kind.imu_gap, name, f"{log} has no row from {start:.2f} to {end:.2f} s", end - start
            )
        else:
            beyond = max(log_times[0] - time, time - log_times[-1])
            side = f"ends {beyond:.2f} s before" if row else f"starts {beyond:.2f} s after"
            yield Finding(Kind.imu_gap, name, f"{log} {side} this frame", beyond)

    lengths = np.diff(log_times, prepend=log_times[0])
    passed = np.setdiff1d(np.flatnonzero(lengths.round(6) > max_gap), rows[~covered])
    if len(passed):
        row = passed[lengths[passed].argmax()]
        start, end = log_times[row - 1 : row + 1]
        others = f", nor in {len(passed) - 1} shorter gaps" if len(passed) > 1 else ""
        detail = f"{log} has no row from {start:.2f} to {end:.2f} s{others}; no frame falls there"
        yield Finding(Kind.imu_gap, names[np.abs(times - start).argmin()], detail)


def _convention(
    scene: Scene, log: Path, calibration: Calibration, names: list[str], attitude: Rotation
) -> Iterator[Finding]:
    mounting, camera_for = calibration.mounting.rotation(), cache(calibration.camera)
    down = down_in_camera(attitude, mounting)
    rays = {}
    for number in np.unique(np.linspace(0, len(names) - 1, _MOST_FRAMES).astype(int)).tolist():
        size = scene.index[names[number]].size
        if len(points := _level_points(scene, names[number])):
            camera = camera_for(size)
            rays[number] = camera.rays(points * np.divide(camera.size, size))

    if found := better_reading(attitude[list(rays)], mounting, list(rays.values())) if rays else None:
        reading, misfit, written = found
        better = down_in_camera(reading.apply(attitude), mounting)
        worst = max(rays, key=lambda number: np.linalg.norm(better[number] - down[number]))
        camera = camera_for(scene.index[names[worst]].size)
        detail = (
            f"{log} misses the frames' horizons by {written:.1f}°, and by {misfit:.1f}° if you "
            + ", then ".join(reading.steps())
        )
        line = horizon_from_gravity(camera, better[worst], 0) if is_upright(better[worst]) else None
        yield Finding(Kind.imu_axes, names[worst], detail, written, stops=True, better=line)


def _level_points(scene: Scene, name: str) -> np.ndarray:
    """Points (points, 2) on the water edge, or else on the horizon that the image shows."""
    size, rows = scene.index[name].size, edge_rows(scene.annotations.get(name))
    if np.isfinite(rows).mean() < _SHORTEST_EDGE and (seen := scene.seen(name)):
        rows, _ = horizon_rows(seen, size)
    return np.column_stack([X, rows])[np.isfinite(rows)] * unit(size)
