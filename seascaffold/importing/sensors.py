"""Adding a voyage's calibration and attitude log."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import yaml

from seascaffold.datasets.calibration import Calibration, read_calibration
from seascaffold.datasets.documents import validated
from seascaffold.datasets.images import require_same_shape
from seascaffold.datasets.lens_files import Lens, read_lens
from seascaffold.datasets.motion.logs import read_log
from seascaffold.datasets.motion.samples import Conventions, Motion
from seascaffold.errors import InputError
from seascaffold.importing.attitude import add_attitude
from seascaffold.importing.frames import Footage
from seascaffold.importing.options import Options
from seascaffold.importing.transaction import Transaction


def add_sensors(footage: Footage, options: Options, change: Transaction) -> Iterator[str]:
    """Yields lines for the report."""
    voyage, recording = Path(footage.take.voyage), footage.take.recording
    stored = change.folder / voyage / "calibration.yaml"
    read = _log_reader(footage, options)
    if stored.with_name("imu.csv").exists() and not (options.replace and read):
        yield "attitude and calibration: kept as they are; --replace, with the log, fits them again"
        return
    lens = _lens(footage, options, stored)
    if read is None:
        yield "no IMU: horizons will be estimated from the images"
    elif lens is None:
        raise InputError(
            f"{recording.path}: an IMU needs the camera's lens. Give --calibration or --field-of-view."
        )
    else:
        calibration, lines = add_attitude(footage, lens, read, options, change)
        lens = Lens(calibration)
        yield from lines
    if lens and (read or options.replace or not stored.exists()):
        document = lens.calibration.model_dump(mode="json", exclude_defaults=True)
        change.write(voyage / stored.name, yaml.safe_dump(document, sort_keys=False, default_flow_style=None))


def _lens(footage: Footage, options: Options, stored: Path) -> Lens | None:
    recording, first = footage.take.recording, footage.seen[0]
    if options.calibration:
        camera = options.camera or recording.topic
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
