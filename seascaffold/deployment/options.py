"""What the user says about the camera and the IMU. docs/deployment.md explains each option."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from seascaffold.datasets.motion.samples import Conventions
from seascaffold.errors import InputError


@dataclass(frozen=True)
class Options:
    calibration: Path | None = None
    camera_height: float | None = None
    mounting: tuple[float, float, float] | None = None
    hull: Path | None = None
    camera: str | None = None
    rectified: bool = False
    image_topic: str | None = None

    imu: Path | None = None
    imu_topic: str | None = None
    no_imu: bool = False
    still: bool = False
    clock_offset: float | None = None
    conventions: Conventions = field(default_factory=Conventions)

    def __post_init__(self) -> None:
        if bool(self.imu or self.imu_topic) + self.no_imu + self.still > 1:
            raise InputError("Give only one of an IMU, --no-imu and --still.")
        if not all(map(math.isfinite, [*(self.mounting or []), self.clock_offset or 0])):
            raise InputError("--mounting and --clock-offset must be finite numbers.")
