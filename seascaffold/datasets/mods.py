"""Reading a data set in the layout of the MODS benchmark."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seascaffold.datasets.images import read_binary_mask
from seascaffold.datasets.mods_files import (
    CoverageEntry,
    EdgeEntry,
    FrameEntry,
    ObstacleEntry,
    SequenceEntry,
    read_calibration,
    read_coverage,
    read_sequences,
)
from seascaffold.datasets.picture_files import read_size
from seascaffold.datasets.truth import FrameTruth, Obstacle, View
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Camera
from seascaffold.geometry.horizon import Horizon, horizon_from_mask


@dataclass(frozen=True, eq=False)
class ModsFrame:
    """`name` is "SEQUENCE/F". `horizon_mask` is non-zero below the horizon, `ignore_mask` on the own boat."""

    name: str
    image: Path
    horizon_mask: Path | None
    ignore_mask: Path | None
    truth: FrameTruth

    @property
    def sequence(self) -> str:
        return self.name.partition("/")[0]

    @property
    def camera(self) -> Camera:
        assert self.truth.view, "the layout gives every frame a calibration"
        return self.truth.view.camera

    def horizon(self, band_degrees: float) -> Horizon | None:
        if self.horizon_mask is None:
            return None
        mask = mend_first_column(read_binary_mask(self.horizon_mask))
        return horizon_from_mask(mask, self.camera.field_of_view, band_degrees)


def mend_first_column(below_horizon: np.ndarray) -> np.ndarray:
    """MODS's horizon masks leave it empty."""
    return np.hstack([below_horizon[:, 1:2], below_horizon[:, 1:]])


def read_mods(folder: Path) -> list[ModsFrame]:
    """The frames in the order of `mods.json`. No picture is decoded."""
    index = folder / "mods.json"
    sequences = read_sequences(index)
    coverage = read_coverage(folder / "dextr_coverage.json", sequences)
    frames = [frame for pair in zip(sequences, coverage, strict=True) for frame in _frames(folder, *pair)]
    if not frames:
        raise InputError(f"{index} lists no frames. Add them under dataset.sequences.")
    name, count = Counter(frame.name for frame in frames).most_common(1)[0]
    if count > 1:
        raise InputError(f"{index} lists the frame {name} {count} times. Keep one.")
    return frames


def _frames(
    folder: Path, sequence: SequenceEntry, coverage: list[list[CoverageEntry]]
) -> Iterator[ModsFrame]:
    name = sequence.path.partition("/")[0]
    lens = read_calibration(folder / "calibration" / f"calibration-{name.partition('-')[0]}.yaml")
    home = folder / "sequences" / name
    ignore_mask = _if_present(home / "ignore_mask.png")
    for entry, covered in zip(sequence.frames, coverage, strict=True):
        image = folder / "sequences" / sequence.path / entry.image_file_name
        horizon_mask = _if_present(home / "imus" / f"{image.stem}.png")
        truth = _truth(entry, covered, Camera(read_size(image), *lens), sequence.exhaustive)
        yield ModsFrame(f"{name}/{image.stem}", image, horizon_mask, ignore_mask, truth)


def _truth(entry: FrameEntry, coverage: list[CoverageEntry], camera: Camera, exhaustive: bool) -> FrameTruth:
    edges = [_edge(edge) for edge in entry.water_edges if len(edge.x_axis) >= 2]
    obstacles = [_obstacle(obstacle, coverage) for obstacle in entry.obstacles]
    view = View(camera, entry.roll, entry.pitch)
    return FrameTruth(camera.size, view, edges, obstacles, exhaustive and entry.exhaustive)


def _edge(entry: EdgeEntry) -> np.ndarray:
    paired = len(entry.x_axis) == len(entry.y_axis)
    return np.column_stack([entry.x_axis, entry.y_axis if paired else [np.nan] * len(entry.x_axis)])


def _obstacle(entry: ObstacleEntry, coverage: list[CoverageEntry]) -> Obstacle:
    x, y, width, height = map(round, entry.bbox)
    box, negative = (x, y, x + width, y + height), entry.type.strip().lower() == "negative"
    for covered in coverage:
        if covered.id == entry.id:
            return Obstacle(box, entry.area, negative, covered.expected_coverage, covered.p_above_water_edge)
    return Obstacle(box, entry.area, negative)


def _if_present(path: Path) -> Path | None:
    return path if path.exists() else None
