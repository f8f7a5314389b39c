"""An IMU log against its voyage's frames: gaps, and columns in another convention."""

from collections.abc import Iterator
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.checking.columns import X, edge_rows, has_open_water, horizon_rows, unit
from seascaffold.checking.conventions import Sighting, best_reading
from seascaffold.checking.findings import Finding, Kind
from seascaffold.checking.scene import Scene
from seascaffold.datasets.calibration import Calibration, read_calibration
from seascaffold.datasets.imu import read_imu
from seascaffold.datasets.inventory import HorizonSources
from seascaffold.geometry.attitude import attitude_at, down_in_camera
from seascaffold.geometry.camera import Camera
from seascaffold.geometry.horizon import horizon_from_gravity, is_upright

_FEWEST_FRAMES, _MOST_FRAMES = 5, 100  # of a voyage, to compare the readings on
# Times better that another reading fits, for a warning and an error. On n frames, luck adds up to _LUCK / n.
_LIKELY, _CERTAIN, _LUCK = 1.3, 1.5, 7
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
    sightings = {}
    for number in np.unique(np.linspace(0, len(names) - 1, _MOST_FRAMES).astype(int)).tolist():
        if sighting := _sighting(scene, names[number], camera_for(scene.index[names[number]].size)):
            sightings[number] = sighting
    if len(sightings) < _FEWEST_FRAMES:
        return
    attitude, names = attitude[list(sightings)], [names[number] for number in sightings]
    reading, gain = best_reading(attitude, mounting, list(sightings.values()))
    if gain > _LIKELY:
        written, better = (down_in_camera(each, mounting) for each in (attitude, reading.apply(attitude)))
        worst = np.linalg.norm(better - written, axis=1).argmax()
        camera = camera_for(scene.index[names[worst]].size)
        line = horizon_from_gravity(camera, better[worst], 0) if is_upright(better[worst]) else None
        detail = f"{log} fits the frames {gain:.1f} times better if you {', then '.join(reading.steps())}"
        stops = gain > _CERTAIN + _LUCK / len(names)
        yield Finding(Kind.imu_axes, names[worst], detail, gain, stops, better=line)


def _sighting(scene: Scene, name: str, camera: Camera) -> Sighting | None:
    """The water edge, and over open water the horizon that the image shows."""
    size, edge = scene.index[name].size, edge_rows(scene.annotations.get(name))
    seen = scene.seen(name) if has_open_water(edge) else None
    rows = np.where(np.isnan(edge), horizon_rows(seen, size)[0], edge) if seen else edge
    if not (known := np.isfinite(rows)).any():
        return None
    points = np.column_stack([X, rows])[known] * unit(size)
    return Sighting(camera.rays(points * np.divide(camera.size, size)), np.isfinite(edge)[known])
