"""An IMU's samples as they were logged, and what the user says about them."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from seascaffold.errors import InputError

SAME_CLOCK = 5.0
"""Seconds. A stamp that is further from its time of recording is from another clock."""


@dataclass(frozen=True, eq=False)
class Motion:
    """`times` (samples,) are in seconds, and what was not logged is None or all zero.

    `quaternions` (samples, 4) are x, y, z, w, unless their columns were `unnamed`. `angles` (samples, 3) are
    roll, pitch and yaw. `units` has deg or rad for "angles" and "gyroscope", where the log names them.
    """

    source: str
    times: np.ndarray
    quaternions: np.ndarray | None = None
    angles: np.ndarray | None = None
    gyroscope: np.ndarray | None = None
    accelerometer: np.ndarray | None = None
    units: dict[str, str] = field(default_factory=dict)
    unnamed: bool = False
    from_ros: bool = False


@dataclass(frozen=True)
class Conventions:
    """Each is an option of `seascaffold import`. What is None is worked out from the log."""

    imu_axes: str | None = None
    imu_angles: Literal["deg", "rad"] | None = None
    imu_gyroscope: Literal["deg", "rad"] | None = None
    imu_quaternion: Literal["xyzw", "wxyz"] | None = None
    imu_time: str | None = None
    imu_time_unit: Literal["s", "ms", "us", "ns"] | None = None


class Ambiguous(InputError):
    """A log has several readings, which differ in one of the `Conventions`."""

    def __init__(self, problem: str, setting: str, values: list[str]) -> None:
        option = "--" + setting.replace("_", "-")
        super().__init__(f"{problem}. Give {' or '.join(f'{option} {value}' for value in values)}.")
        self.setting, self.values = setting, values

    def choices(self, conventions: Conventions) -> list[Conventions]:
        return [replace(conventions, **{self.setting: value}) for value in self.values]  # type: ignore[arg-type]
