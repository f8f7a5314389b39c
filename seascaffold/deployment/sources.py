"""The frames of whatever `seascaffold predict` is given, each with what is known of its camera."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from seascaffold.datasets.calibration import named_lens
from seascaffold.datasets.images import read_image, size_of
from seascaffold.datasets.layouts.pictures import SUFFIXES, visible_entries
from seascaffold.datasets.layouts.voyages import MARKER, parts_of, read_times
from seascaffold.datasets.mods import ModsFrame, read_mods
from seascaffold.datasets.recordings.opening import open_recording
from seascaffold.datasets.recordings.recording import Recording, Shot
from seascaffold.deployment.live import LiveCamera, is_live
from seascaffold.deployment.options import Options
from seascaffold.deployment.rig import MEASURED_BAND, Rig
from seascaffold.deployment.sensors import find_sensors
from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon


@dataclass(frozen=True, eq=False)
class Frame:
    shot: Shot
    rig: Rig
    attitude: tuple[float, float] | None = None
    horizon: Horizon | None = None


@dataclass(frozen=True, eq=False)
class Source:
    """`count` is 0 where the number of frames is unknown."""

    frames: Iterator[Frame]
    count: int


def open_sources(inputs: list[str], options: Options) -> list[Source]:
    """Of several inputs, each one's frames are named under its stem."""
    if any(map(is_live, inputs)):
        if len(inputs) > 1 or options.imu:
            raise InputError("A camera goes alone, and with no --imu. Give Predictor a live IMU's attitude.")
        return [_recorded(LiveCamera(inputs[0]), options, "")]
    paths = [Path(name) for name in inputs]
    if len(paths) == 1 and (paths[0] / MARKER).is_file():
        voyages = [path for path in visible_entries(paths[0]) if (path / "frames").is_dir()]
        if not voyages:
            raise InputError(f"{paths[0]} has no voyage with frames. Add one (see docs/data.md).")
        return [_open(voyage, options, f"{voyage.name}/") for voyage in voyages]
    if len(paths) == 1:
        return [_open(paths[0], options, "")]
    stems = [path.resolve().name if path.is_dir() else path.stem for path in paths]
    stem, count = Counter(map(str.casefold, stems)).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs are called {stem}. Give each its own --out, or give their folder.")
    return [
        _open(path, options, "" if path.suffix.lower() in SUFFIXES else f"{stem}/")
        for path, stem in zip(paths, stems, strict=True)
    ]


def _open(path: Path, options: Options, prefix: str) -> Source:
    if (path / "mods.json").is_file():
        if replace(options, camera_height=None, no_imu=False) != Options():
            raise InputError(f"{path} has its own sensors, and takes only --camera-height and --no-imu.")
        frames = read_mods(path)
        return Source(_benchmark(frames, options, prefix), len(frames))
    if (path / "frames.csv").is_file() and (path / "frames").is_dir():
        return _voyage(path, options, prefix)
    recording = open_recording(path, image_topic=options.image_topic, imu_topic=options.imu_topic)
    return _recorded(recording, options, prefix)


def _voyage(folder: Path, options: Options, prefix: str) -> Source:
    """Its own files stand in for the options that are not given."""
    parts = parts_of(folder)
    options = replace(
        options,
        calibration=options.calibration or parts.get("calibration.yaml"),
        hull=options.hull or parts.get("hull.png"),
        imu=None if options.no_imu or options.still else options.imu or parts.get("imu.csv"),
    )
    times = read_times(folder / "frames.csv") if options.imu else None
    return _recorded(open_recording(folder / "frames"), options, prefix, times)


def _recorded(
    recording: Recording, options: Options, prefix: str, times: dict[str, float] | None = None
) -> Source:
    def frames() -> Iterator[Frame]:
        sensors = None
        for shot in recording:
            shot = replace(shot, name=prefix + shot.name, time=times.get(shot.name) if times else shot.time)
            sensors = sensors or find_sensors(recording, shot, size_of(shot.image), options)
            yield Frame(shot, sensors.rig, sensors.attitude(shot))

    return Source(frames(), recording.count)


def _benchmark(frames: list[ModsFrame], options: Options, prefix: str) -> Iterator[Frame]:
    for _, sequence in groupby(frames, lambda frame: (frame.sequence, frame.truth.size)):
        rig = None
        for frame in sequence:
            if rig is None:
                camera = frame.camera
                lens = named_lens(frame.image, camera.size, camera.matrix, camera.distortion, "pinhole")
                rig = Rig(lens, options.camera_height, frame.ignore_mask)
            horizon = None if options.no_imu else frame.horizon(MEASURED_BAND)
            yield Frame(Shot(prefix + frame.name, None, partial(read_image, frame.image)), rig, None, horizon)
