"""Scoring a folder of predictions on a data set in the MODS layout."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from seascaffold.datasets.images import read_binary_mask, size_of
from seascaffold.datasets.mods import ModsFrame
from seascaffold.errors import InputError
from seascaffold.evaluation.imu_offsets import imu_offsets
from seascaffold.evaluation.rates import Metrics
from seascaffold.evaluation.scenes import Scene, score_scenes
from seascaffold.geometry.camera import Size


def evaluate_mods(
    frames: list[ModsFrame], predictions: Path, danger_range: float = 15, camera_height: float = 1
) -> Metrics:
    """As `score_scenes`. Lengths are in metres."""
    scenes = {frame.name: _scene(frame) for frame in frames}
    return score_scenes(scenes, predictions, danger_range, camera_height)


def _scene(frame: ModsFrame) -> Scene:
    pitch, roll = imu_offsets(frame.sequence)
    view = frame.truth.view
    aligned = view and replace(view, pitch=view.pitch - pitch, roll=view.roll - roll)
    return Scene(frame.image, replace(frame.truth, view=aligned), partial(_read_masks, frame))


def _read_masks(frame: ModsFrame) -> tuple[np.ndarray, np.ndarray | None]:
    if frame.horizon_mask is None:
        raise InputError(
            f"{frame.image} has no horizon mask, which scoring needs. "
            f"Add sequences/{frame.sequence}/imus/{frame.image.stem}.png, with 1 below the horizon."
        )
    size = frame.truth.size
    ignored = _read_flags(frame.ignore_mask, size) if frame.ignore_mask else None
    return _read_flags(frame.horizon_mask, size), ignored


def _read_flags(path: Path, size: Size) -> np.ndarray:
    mask = read_binary_mask(path)
    if size_of(mask) != size:
        raise InputError(f"{path} is not the size of its frame. Resize it to {size[0]}x{size[1]}.")
    return mask
