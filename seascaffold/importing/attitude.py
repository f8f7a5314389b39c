"""Writing a voyage's attitude log, and placing its camera on the boat and in time."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.calibration import Calibration, Mounting
from seascaffold.datasets.images import read_binary_mask, read_image
from seascaffold.datasets.imu import MAX_GAP, write_imu
from seascaffold.datasets.lens_files import Lens
from seascaffold.datasets.motion.samples import Conventions, Motion
from seascaffold.geometry.alignment import Alignment
from seascaffold.geometry.attitude import attitude_at
from seascaffold.geometry.sighting import Sighting, sight
from seascaffold.importing.fitting import fit_readings
from seascaffold.importing.frames import Footage
from seascaffold.importing.options import Options
from seascaffold.importing.readings import readings_of, require_settled
from seascaffold.importing.timing import frame_times, likely_offsets, span, unfitted_offset
from seascaffold.importing.transaction import Transaction

_MOST_SIGHTINGS = 100
_MARGIN = 30  # seconds of the log that are kept on either side of the recording
_SHORE_BIAS = 1.5  # degrees


def add_attitude(
    footage: Footage, lens: Lens, read: Callable[[Conventions], Motion], options: Options, change: Transaction
) -> tuple[Calibration, list[str]]:
    source, times = str(options.imu or footage.take.recording.path), frame_times(footage)
    readings, question = readings_of(read, options.conventions, lens)
    hull = options.hull or change.folder / footage.take.voyage / "hull.png"
    sightings = _sightings(footage, lens.calibration, hull) if options.fit else []
    offsets = likely_offsets(footage, readings[0].log.times, options.start, lens.calibration.clock_offset)
    readings, fit = fit_readings(readings, sightings, offsets, source, search=options.start is None)
    require_settled(readings, question, options.conventions, source, fitted=fit is not None)
    log, measured = readings[0].log, lens.camera_to_imu is not None or lens.calibration.mounting != Mounting()
    # A shore lies below the horizon, so a fit to it can only confirm a mounting that was measured.
    if (
        fit
        and measured
        and not fit.open_sea
        and _tilt_between(fit.mounting, readings[0].mounting) < _SHORE_BIAS
    ):
        fit = replace(fit, mounting=readings[0].mounting)
    offset = fit.clock_offset if fit else unfitted_offset(footage, log.times, offsets, source)
    covered, _ = attitude_at(times + offset, log.times, log.attitudes, MAX_GAP)

    ends = np.searchsorted(log.times, np.add(span(footage), (offset - _MARGIN, offset + _MARGIN)))
    kept = slice(max(0, ends[0] - 1), ends[1] + 1)
    write_imu(change.path(Path(footage.take.voyage, "imu.csv")), log.times[kept], log.attitudes[kept])
    yaw, pitch, roll = (
        (fit.mounting if fit else readings[0].mounting).as_euler("ZYX", degrees=True).round(3).tolist()
    )
    placed = {"mounting": Mounting(roll=roll, pitch=pitch, yaw=yaw), "clock_offset": round(float(offset), 6)}
    lines = [
        f"attitude: {log.basis}, axes {log.axes}{', mirrored to match the horizons' * readings[0].mirrored}; "
        f"it covers {covered.sum()} of {len(times)} frames",
        f"mounting: roll {roll:.2f}°, pitch {pitch:.2f}°, yaw {yaw:.1f}°; clock offset {offset:.3f} s",
        _quality(fit, len(sightings), options),
    ]
    if abs(yaw) > 45:
        lines.append("the camera looks aside or astern; if it does not, say how the IMU lies with --imu-axes")
    if (step := np.median(np.diff(log.times))) > MAX_GAP:
        lines.append(
            f"the log's samples are {step:.2g} s apart: raise horizon.max_gap in params.yaml above that"
        )
    return lens.calibration.model_copy(update=placed), lines


def _tilt_between(first: Rotation, second: Rotation) -> float:
    return float(np.degrees(np.linalg.norm(first.as_matrix()[2] - second.as_matrix()[2])))


def _sightings(footage: Footage, calibration: Calibration, hull: Path) -> list[Sighting]:
    mask = read_binary_mask(hull) if hull.exists() else None
    some = [frame for frame in footage.seen if frame.time is not None]
    found = (
        sight(read_image(frame.file), frame.time or 0, calibration.camera(frame.size), mask)
        for frame in some[:: 1 + len(some) // (_MOST_SIGHTINGS + 1)]
    )
    return [sighting for sighting in found if sighting]


def _quality(fit: Alignment | None, sightings: int, options: Options) -> str:
    if fit is None:
        reason = (
            f"only {sightings} frames show a horizon, or few are in the log" if options.fit else "--no-fit"
        )
        return f"not fitted ({reason}): these values are as given"
    errors = fit.errors_in_log
    rest = "on the open horizon" if fit.open_sea else "on the shore alone, which can be a degree off"
    return f"fitted to {len(errors)} frames with a median error of {np.median(errors):.2f}°, {rest}"
