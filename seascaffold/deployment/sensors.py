"""A recording's camera and IMU, from the options or from the recording itself."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from seascaffold.datasets.calibration import Calibration, Mounting
from seascaffold.datasets.imu import MAX_GAP, read_imu
from seascaffold.datasets.lens_files import Lens, read_lens
from seascaffold.datasets.motion.attitude import AttitudeLog, attitude_of
from seascaffold.datasets.motion.logs import read_log
from seascaffold.datasets.motion.samples import Ambiguous
from seascaffold.datasets.recordings.recording import Recording, Shot
from seascaffold.datasets.recordings.video import Video
from seascaffold.deployment.options import Options
from seascaffold.deployment.rig import Rig
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import attitude_at
from seascaffold.geometry.camera import Size

MOST_LEAD = 3600  # seconds by which a camera may start before its IMU
MOST_DELAY = 1  # seconds by which a camera may lag, on a clock that it shares with the IMU
_MOUNT_IT = "Give --mounting, or as --calibration the calibration.yaml that `seascaffold import` fits."


@dataclass(frozen=True, eq=False)
class Sensors:
    rig: Rig
    log: AttitudeLog | None = None
    clock_offset: float = 0
    still: bool = False

    def attitude(self, shot: Shot) -> tuple[float, float] | None:
        """Roll and pitch in degrees."""
        if self.log is None or shot.time is None:
            return (0, 0) if self.still else None
        time, times = shot.time + self.clock_offset, self.log.times
        after = int(np.searchsorted(times, time))
        near = slice(max(after - 2, 0), after + 2)
        covered, attitude = attitude_at(np.array([time]), times[near], self.log.attitudes[near], MAX_GAP)
        if not covered[0]:
            return None
        _, pitch, roll = attitude[0].as_euler("ZYX", degrees=True)
        return roll, pitch


def find_sensors(recording: Recording, first: Shot, frame: Size, options: Options) -> Sensors:
    lens = _lens(recording, frame, options)
    if lens is None:
        if options.imu or options.imu_topic or options.still or options.mounting:
            raise InputError(f"{recording.path}: an attitude needs the camera's lens. Give --calibration.")
        return Sensors(Rig(None, options.camera_height, options.hull))

    calibration, log = lens.calibration, _log(recording, lens, options)
    offset = calibration.clock_offset if options.clock_offset is None else options.clock_offset
    if log:
        _require_own_offset(recording, offset, options)
        _require_same_clock(options.imu or recording.path, log, first, offset)
    if options.mounting:
        calibration = _mounted(calibration, *options.mounting)
    elif log and lens.camera_to_imu is not None:
        calibration = _mounted(calibration, *lens.mounting(log).as_euler("ZYX", degrees=True)[::-1])
    return Sensors(Rig(calibration, options.camera_height, options.hull), log, offset, options.still)


def _lens(recording: Recording, frame: Size, options: Options) -> Lens | None:
    if options.calibration:
        camera = options.camera or recording.topic
        return read_lens(options.calibration, frame, camera=camera, rectified=options.rectified)
    calibration = recording.calibration()
    return Lens(calibration) if calibration else None


def _log(recording: Recording, lens: Lens, options: Options) -> AttitudeLog | None:
    """A camera that looks down by one unknown degree would put an obstacle at 30 m twice as far."""
    is_mounted = options.mounting or "mounting" in lens.calibration.model_fields_set
    is_mounted = is_mounted or _is_of_voyage(options.calibration, "calibration")
    if options.still and not is_mounted:
        raise InputError(f"--still needs to know how the camera is mounted. {_MOUNT_IT}")
    if options.no_imu or options.still:
        return None
    if not is_mounted and lens.camera_to_imu is None:
        if options.imu or options.imu_topic:
            raise InputError(f"An IMU needs to know how the camera is mounted. {_MOUNT_IT}")
        if recording.topic:
            tqdm.write(f"{recording.path}: no IMU is used without a mounting. {_MOUNT_IT}", sys.stderr)
        return None
    if options.imu and _is_of_voyage(options.imu, "imu"):
        return AttitudeLog(*read_imu(options.imu), axes="frd", assumed=False, basis="a voyage's log")
    motion = read_log(options.imu, options.conventions) if options.imu else recording.motion()
    log = attitude_of(motion, options.conventions) if motion else None
    if log and log.assumed:
        raise Ambiguous(f"{options.imu}: the sensor's z may point down or up", "imu_axes", ["frd", "flu"])
    return log


def _is_of_voyage(path: Path | None, stem: str) -> bool:
    """Such a file follows docs/data.md in all that it leaves unsaid."""
    return path is not None and path.stem.lower() == stem and path.with_name("frames.csv").exists()


def _require_own_offset(recording: Recording, offset: float, options: Options) -> None:
    """A camera's delay carries over to another recording. When each clock was started does not."""
    log, lens = options.imu, options.calibration
    is_fitted = log and lens and _is_of_voyage(log, "imu") and log.parent.samefile(lens.parent)
    if is_fitted or options.clock_offset is not None:
        return
    if isinstance(recording, Video) or (_is_of_voyage(lens, "calibration") and abs(offset) > MOST_DELAY):
        raise InputError(
            f"{recording.path} has a clock offset of its own to the IMU. Give --clock-offset, or let "
            "`seascaffold import` fit it, and give that voyage's imu.csv and calibration.yaml."
        )


def _require_same_clock(source: Path, log: AttitudeLog, first: Shot, offset: float) -> None:
    if first.time is None:
        raise InputError(f"{first.name} has no time to look up in {source}. Name images by their Unix time.")
    if not log.times[0] - MOST_LEAD <= first.time + offset <= log.times[-1]:
        raise InputError(
            f"{source} runs from {log.times[0]:.3f} to {log.times[-1]:.3f} s, and the frames start at "
            f"{first.time:.3f} s with an offset of {offset:g}. Give the difference as --clock-offset."
        )


def _mounted(calibration: Calibration, roll: float, pitch: float, yaw: float) -> Calibration:
    return calibration.model_copy(update={"mounting": Mounting(roll=roll, pitch=pitch, yaw=yaw)})
