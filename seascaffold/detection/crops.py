"""The windows that the detector trains on, and their file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.detection import windows
from seascaffold.detection.windows import Tiling
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.settings import detector as settings

RANDOM_SQUARES = 6
"""For each frame. The detector runs on all of a frame, so it must have seen sky and foreground too."""


class Crop(NamedTuple):
    """A `window` of a frame. `box` is the index of the box that it is there to show whole, if any."""

    frame: str
    window: tuple[int, int, int, int]
    box: int | None = None


@dataclass(frozen=True)
class Crops:
    """An epoch shows all of `certain`, and `draws` random ones of `background`."""

    tiling: Tiling
    certain: list[Crop]
    background: list[Crop]
    draws: int


def plan_crops(
    labels: Mapping[str, FrameBoxes],
    index: Mapping[str, FrameInfo],
    horizons: Mapping[str, Horizon],
    crops: settings.Crops,
) -> Crops:
    """For the frames of `labels`, which must all be training frames."""
    if all((frame.classes == IGNORED).all() for frame in labels.values()):
        raise InputError("No training frame has a box of boxes.classes. Add some, or turn the detector off.")
    tiling = _tiling(median_low(index[name].size for name in labels), crops)
    if crops.whole_frames:
        return Crops(tiling, [Crop(name, (0, 0, *index[name].size)) for name in labels], [], 0)

    certain, background, random = [], [], np.random.default_rng(0)
    for name, frame in labels.items():
        size = index[name].size
        side = windows.square_side(size, crops.side)
        for box in np.flatnonzero(frame.classes != IGNORED).tolist():
            certain.append(Crop(name, tuple(windows.box_square(frame.boxes[box], size, side).tolist()), box))
        squares = [
            windows.horizon_squares(size, horizons.get(name), side),
            windows.full_height_squares(size),
            windows.squares(random.uniform(0, size, (RANDOM_SQUARES, 2)), side, size),
        ]
        background += [Crop(name, tuple(square)) for square in np.vstack(squares).tolist()]
    return Crops(tiling, certain, background, round(crops.background_ratio * len(certain)))


def _tiling(frame: Size, crops: settings.Crops) -> Tiling:
    side = windows.square_side(frame, crops.side)
    zoom = min(crops.size / side, crops.max_zoom)
    width, height = (
        32 * max(round(zoom * extent / 32), 2) for extent in (frame if crops.whole_frames else (side, side))
    )
    return Tiling(crops.side, (width, height), crops.whole_frames)


def write_crops(path: Path, crops: Crops) -> None:
    write_json(path, vars(crops) | {"tiling": asdict(crops.tiling)})


def read_crops(path: Path) -> Crops:
    stored = read_json(path)
    certain, background = (
        [Crop(frame, tuple(window), box) for frame, window, box in stored[part]]
        for part in ("certain", "background")
    )
    return Crops(TypeAdapter(Tiling).validate_python(stored["tiling"]), certain, background, stored["draws"])
