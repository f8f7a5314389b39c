"""What the user asks of an import. docs/import.md explains each option."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from seascaffold.datasets.motion.samples import Conventions


@dataclass(frozen=True)
class Options:
    voyage: str | None = None
    frames: int | Literal["all"] | None = None
    split: Literal["time", "train", "val"] | None = None
    hull: Path | None = None
    image_topic: str | None = None

    label: list[str] = field(default_factory=list)
    masks: Path | None = None
    keep_empty: bool = False
    no_shore: bool = False
    replace: bool = False

    calibration: Path | None = None
    field_of_view: float | None = None
    camera: str | None = None
    rectified: bool = False

    imu: Path | None = None
    imu_topic: str | None = None
    no_imu: bool = False
    conventions: Conventions = field(default_factory=Conventions)
    times: Path | None = None
    rate: float | None = None
    start: str | None = None
    fit: bool = True
