"""Scoring a folder of predictions on a data set in the MODS layout."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE
from seascaffold.datasets.images import read_binary_mask, size_of
from seascaffold.datasets.mods import ModsFrame
from seascaffold.errors import InputError
from seascaffold.evaluation.imu_offsets import imu_offsets
from seascaffold.evaluation.predictions import read_prediction, require_predictions
from seascaffold.evaluation.protocol import FrameScore, score_frame
from seascaffold.evaluation.rates import Metrics
from seascaffold.evaluation.summary import frame_metrics, total_metrics
from seascaffold.geometry.camera import Size
from seascaffold.progress import progress

_MAX_THREADS = 8


def evaluate_mods(
    frames: list[ModsFrame], predictions: Path, danger_range: float = 15, camera_height: float = 1
) -> Metrics:
    """The metrics in `total`, and of each of the `frames` by name. Lengths are in metres."""
    require_predictions([_prediction_path(frame, predictions) for frame in frames])

    # Only numbers leave a thread, so memory holds the masks of one frame for each thread.
    def measure(frame: ModsFrame) -> Metrics:
        return frame_metrics(score_mods_frame(frame, predictions, danger_range, camera_height))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        results = list(progress(pool.map(measure, frames), "Scoring", len(frames)))
    by_name = {frame.name: result for frame, result in zip(frames, results, strict=True)}
    return {"total": total_metrics(results), "frames": by_name}


def score_mods_frame(
    frame: ModsFrame, predictions: Path, danger_range: float = 15, camera_height: float = 1
) -> FrameScore:
    if frame.horizon_mask is None:
        raise InputError(
            f"{frame.image} has no horizon mask, which scoring needs. "
            f"Add sequences/{frame.sequence}/imus/{frame.image.stem}.png, with 1 below the horizon."
        )
    size = frame.truth.camera.size
    pitch_offset, roll_offset = imu_offsets(frame.sequence)
    return score_frame(
        _read_obstacles(_prediction_path(frame, predictions), size),
        replace(frame.truth, pitch=frame.truth.pitch - pitch_offset, roll=frame.truth.roll - roll_offset),
        _read_flags(frame.horizon_mask, size),
        _read_flags(frame.ignore_mask, size) if frame.ignore_mask else None,
        danger_range,
        camera_height,
    )


def _prediction_path(frame: ModsFrame, predictions: Path) -> Path:
    return predictions / f"{frame.name}.png"


def _read_obstacles(path: Path, size: Size) -> np.ndarray:
    # The protocol takes OpenCV's plain nearest neighbour, which lies half a pixel off `resize_mask`.
    return cv2.resize(read_prediction(path), size, interpolation=cv2.INTER_NEAREST) == OBSTACLE


def _read_flags(path: Path, size: Size) -> np.ndarray:
    mask = read_binary_mask(path)
    if size_of(mask) != size:
        raise InputError(f"{path} is not the size of its frame. Resize it to {size[0]}x{size[1]}.")
    return mask
