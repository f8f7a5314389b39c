"""Scoring by the MODS protocol against a data set's own water edges and boxes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.calibration import read_calibration
from seascaffold.datasets.images import read_binary_mask, resize_mask
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import FrameSources, HorizonSources
from seascaffold.datasets.truth import FrameTruth, Obstacle, View
from seascaffold.evaluation.rates import Metrics
from seascaffold.evaluation.scenes import Scene, score_scenes
from seascaffold.evaluation.summary import meaningful_metrics
from seascaffold.geometry.camera import Camera, Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.geometry.ranging import gravity_from_horizon

_MIN_HORIZON_IN_VIEW = 0.25  # of the frame's width
_OF_A_VOYAGE = ("frames", "f1", "f1_danger", "water_edge_error")


def evaluate_own_labels(
    scenes: Mapping[str, Scene], predictions: Path, danger_range: float, camera_height: float
) -> Metrics:
    """As `score_scenes`, but the total too leaves out rates that have nothing to count."""
    scores = score_scenes(scenes, predictions, danger_range, camera_height)
    return scores | {"total": meaningful_metrics(list(scores["frames"].values()))}


def headlines(scores: Metrics) -> Metrics:
    """The total, and few enough figures of each voyage for `dvc metrics show`."""
    voyages = {
        name: {key: metrics[key] for key in _OF_A_VOYAGE if key in metrics}
        for name, metrics in scores["by_sequence"].items()
    }
    return scores["total"] | ({"voyages": voyages} if voyages else {})


def validation_scenes(
    index: Mapping[str, FrameInfo],
    annotations: Mapping[str, Annotation],
    horizons: Mapping[str, Horizon],
    cameras: list[FrameSources],
    sensors: list[HorizonSources],
) -> dict[str, Scene]:
    """The reviewed validation frames. Those with a calibration and a measured horizon have a view."""
    hulls = {name: camera.hull for camera in cameras for name in camera.images}
    calibrations = {name: each.calibration for each in sensors for name in (*each.masks, *each.times)}
    camera_of = cache(_read_camera)
    scenes = {}
    for name, frame in index.items():
        if frame.split == "val" and name in annotations:
            horizon, calibration, view = horizons.get(name), calibrations.get(name), None
            if calibration and horizon and not horizon.estimated:
                view = _view(camera_of(calibration, frame.size), horizon)
            masks = partial(_read_masks, frame.size, horizon, hulls.get(name))
            scenes[name] = Scene(frame.image, _truth(annotations[name], view), masks)
    return scenes


def _truth(annotation: Annotation, view: View | None) -> FrameTruth:
    """The protocol counts columns from 1, and takes an edge's y for the first row of water."""
    edges = [np.column_stack([np.floor(edge[:, 0]) + 1, edge[:, 1]]) for edge in annotation.water_edges]
    boxes = np.rint(annotation.boxes).astype(int).tolist()
    obstacles = [Obstacle((x0, y0, x1, y1), (x1 - x0) * (y1 - y0)) for x0, y0, x1, y1 in boxes]
    return FrameTruth(annotation.size, view, edges, obstacles)


def _read_camera(calibration: Path, size: Size) -> Camera:
    """For frames of `size`, which may be a scaled copy of what was calibrated."""
    camera = read_calibration(calibration).camera(size)
    x, y = np.divide(size, camera.size)
    scaling = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
    return replace(camera, size=size, matrix=scaling @ camera.matrix)


def _view(camera: Camera, horizon: Horizon) -> View | None:
    """Out of view, the stored curve is only a guess."""
    in_view = (horizon.heights > 0) & (horizon.heights < 1)
    if in_view.mean() < _MIN_HORIZON_IN_VIEW:
        return None
    x, y, z = gravity_from_horizon(camera, horizon, in_view)
    roll, pitch = np.degrees([np.arctan2(x, y), np.arcsin(z)]).tolist()
    return View(camera, roll, pitch, official=False)


def _read_masks(
    size: Size, horizon: Horizon | None, hull: Path | None
) -> tuple[np.ndarray, np.ndarray | None]:
    """Without a horizon, no false blob is excused for being in the sky."""
    below_horizon = horizon.below(size) if horizon else np.ones(size[::-1], bool)
    return below_horizon, resize_mask(read_binary_mask(hull), size) if hull else None
