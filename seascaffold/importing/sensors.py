"""Adding a voyage's calibration and attitude log."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from seascaffold.datasets.calibration import Calibration, Mounting, read_calibration
from seascaffold.datasets.documents import validated
from seascaffold.datasets.images import read_binary_mask, read_image, require_same_shape
from seascaffold.datasets.imu import write_imu
from seascaffold.datasets.lens_files import Lens, read_lens
from seascaffold.datasets.motion.logs import read_log
from seascaffold.datasets.motion.samples import Conventions, Motion
from seascaffold.errors import InputError
from seascaffold.geometry.alignment import Alignment
from seascaffold.geometry.attitude import attitude_at
from seascaffold.geometry.sighting import Sighting, sight
from seascaffold.importing.fitting import fit_readings
from seascaffold.importing.frames import Footage
from seascaffold.importing.options import Options
from seascaffold.importing.readings import readings_of, require_settled
from seascaffold.importing.timing import frame_times, likely_offsets, unfitted_offset
from seascaffold.importing.transaction import Transaction

_MOST_SIGHTINGS = 100
_MARGIN = 30  # seconds of the log that are kept on either side of the frames
_MAX_GAP = 0.5  # the default of horizon.max_gap


def add_sensors(footage: Footage, options: Options, change: Transaction) -> Iterator[str]:
    """Yields lines for the report."""
    voyage, recording = Path(footage.take.voyage), footage.take.recording
    stored = change.folder / voyage / "calibration.yaml"
    if stored.with_name("imu.csv").exists() and not options.replace:
        yield "attitude and calibration: kept as they are; --replace fits them again"
        return
    lens, read = _lens(footage, options, stored), _log_reader(footage, options)
    if read is None:
        yield "no IMU: horizons will be estimated from the images"
    elif lens is None:
        raise InputError(
            f"{recording.path}: an IMU needs the camera's lens. Give --calibration or --field-of-view."
        )
    else:
        calibration, lines = _add_attitude(footage, lens, read, options, change)
        lens = Lens(calibration)
        yield from lines
    if lens and (read or options.replace or not stored.exists()):
        document = lens.calibration.model_dump(mode="json", exclude_defaults=True)
        change.write(voyage / stored.name, yaml.safe_dump(document, sort_keys=False, default_flow_style=None))


def _lens(footage: Footage, options: Options, stored: Path) -> Lens | None:
    recording, first = footage.take.recording, footage.seen[0]
    if options.calibration:
        camera = options.camera or getattr(recording, "topic", None)
        lens = read_lens(options.calibration, first.size, camera=camera, rectified=options.rectified)
    elif options.field_of_view:
        lens = Lens(validated("--field-of-view", {"field_of_view": options.field_of_view}, Calibration))
    elif calibration := read_calibration(stored) if stored.exists() else recording.calibration():
        lens = Lens(calibration)
    else:
        return None
    for frame in {frame.size: frame for frame in footage.seen}.values():
        origin, size = options.calibration or recording.path, lens.calibration.camera(frame.size).size
        require_same_shape(origin, size, Path(frame.file.name), frame.size)
    return lens


def _log_reader(footage: Footage, options: Options) -> Callable[[Conventions], Motion] | None:
    if options.imu:
        return partial(read_log, options.imu)
    motion = None if options.no_imu else footage.take.recording.motion()
    return None if motion is None else lambda _: motion


def _add_attitude(
    footage: Footage, lens: Lens, read: Callable[[Conventions], Motion], options: Options, change: Transaction
) -> tuple[Calibration, list[str]]:
    source, times = str(options.imu or footage.take.recording.path), frame_times(footage)
    readings, question = readings_of(read, options.conventions, lens)
    sightings = _sightings(footage, lens.calibration, options.hull) if options.fit else []
    offsets = likely_offsets(footage, readings[0].log.times, options.start, lens.calibration.clock_offset)
    readings, fit = fit_readings(readings, sightings, offsets, source, search=options.start is None)
    require_settled(readings, question, options.conventions, source, fitted=fit is not None)
    log = readings[0].log
    offset = fit.clock_offset if fit else unfitted_offset(footage, log.times, offsets, source)
    covered, _ = attitude_at(times + offset, log.times, log.attitudes, _MAX_GAP)

    ends = np.searchsorted(log.times, [times.min() + offset - _MARGIN, times.max() + offset + _MARGIN])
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
    if (step := np.median(np.diff(log.times))) > _MAX_GAP:
        lines.append(
            f"the log's samples are {step:.2g} s apart: raise horizon.max_gap in params.yaml above that"
        )
    return lens.calibration.model_copy(update=placed), lines


def _sightings(footage: Footage, calibration: Calibration, hull: Path | None) -> list[Sighting]:
    mask = read_binary_mask(hull) if hull else None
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
    rest = (
        "on the open horizon" if fit.open_sea else "on the shore alone, so the pitch may be a degree too high"
    )
    return f"fitted to {len(errors)} frames with a median error of {np.median(errors):.2f}°, {rest}"
