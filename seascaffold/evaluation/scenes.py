"""Scoring a folder of predictions by the MODS protocol, wherever the truth comes from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE
from seascaffold.datasets.truth import FrameTruth
from seascaffold.evaluation.breakdown import by_range, by_sequence, by_size
from seascaffold.evaluation.details import frame_details
from seascaffold.evaluation.predictions import measure_predictions, read_prediction
from seascaffold.evaluation.protocol import score_frame
from seascaffold.evaluation.rates import Metrics
from seascaffold.evaluation.summary import frame_metrics, total_metrics


@dataclass(frozen=True, eq=False)
class Scene:
    """`read_masks` gives the pixels (height, width) below the horizon, and the ignored ones if any."""

    image: Path
    truth: FrameTruth
    read_masks: Callable[[], tuple[np.ndarray, np.ndarray | None]]


def score_scenes(
    scenes: Mapping[str, Scene], predictions: Path, danger_range: float, camera_height: float
) -> Metrics:
    """The `total` and its breakdowns; by frame, the metrics in `frames` and the geometry in `details`."""

    def measure(scene: Scene, path: Path) -> tuple[Metrics, Metrics]:
        # The protocol takes OpenCV's plain nearest neighbour, which lies half a pixel off `resize_mask`.
        classes = cv2.resize(read_prediction(path), scene.truth.size, interpolation=cv2.INTER_NEAREST)
        score = score_frame(
            classes == OBSTACLE, scene.truth, *scene.read_masks(), danger_range, camera_height
        )
        files = {"image": scene.image.as_posix(), "prediction": path.as_posix()}
        return frame_metrics(score), files | frame_details(score, scene.truth, camera_height)

    measured = measure_predictions(scenes, predictions, measure)
    frames = {name: metrics for name, (metrics, _) in measured.items()}
    details = {name: drawn for name, (_, drawn) in measured.items()}
    findings = [finding for frame in details.values() for finding in frame["findings"]]
    return {
        "total": total_metrics(frames.values()),
        "by_size": by_size(findings),
        "by_range": by_range(findings),
        "by_sequence": by_sequence(frames),
        "frames": frames,
        "details": details,
    }
