"""Prediction frame by frame, for a boat's own program and for `seascaffold predict`."""

from pathlib import Path

import numpy as np

from seascaffold.datasets.classes import CLASS_NAMES, OBSTACLE
from seascaffold.datasets.images import size_of
from seascaffold.deployment.model import DetectorCard, Model
from seascaffold.deployment.onnx_model import MAX_BYTES, load_onnx
from seascaffold.deployment.outlines import find_outlines, find_water_edges
from seascaffold.deployment.prediction import Obstacle, Prediction, WaterEdge, rounded
from seascaffold.deployment.rig import Rig
from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon

THRESHOLD = 0.3
MOST_ON_HULL = 0.5
"""The share of a detector's box that may lie on the boat itself."""

Found = list[tuple[Obstacle, np.ndarray | None]]
"""Obstacles, each with its outline's foot if it has one."""


class Predictor:
    """A model from an ONNX file or a model folder. `threshold` is a detector's least score."""

    def __init__(
        self, model: Path | str, *, threshold: float = THRESHOLD, threads: int | None = None
    ) -> None:
        self._model, self._threshold = _load(Path(model), threads), threshold

    def predict(
        self,
        image: np.ndarray,
        rig: Rig | None = None,
        attitude: tuple[float, float] | None = None,
        *,
        horizon: Horizon | None = None,
    ) -> Prediction:
        """From RGB bytes (height, width, 3), and the boat's roll and pitch in degrees or else a horizon."""
        if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
            raise InputError(
                f"A frame must be RGB bytes (height, width, 3), not {image.dtype} {image.shape}."
            )
        rig = rig or Rig()
        horizon, locator = rig.orient(image, attitude, horizon)
        hull = rig.hull_at(size_of(image))

        card, classes, edges = self._model.card, None, []
        if isinstance(card, DetectorCard):
            found = self._detect(card, image, hull)
        else:
            classes = card.segment(self._model.network, image, horizon)
            found = _outlined(classes == OBSTACLE if hull is None else (classes == OBSTACLE) & ~hull)
            edges = [WaterEdge(edge.tolist()) for edge in find_water_edges(classes)]

        if locator is None:
            return Prediction([obstacle for obstacle, _ in found], edges, classes, horizon)
        obstacles = [locator.obstacle(*pair) for pair in found]
        return Prediction(obstacles, list(map(locator.water_edge, edges)), classes, horizon)

    def _detect(self, card: DetectorCard, image: np.ndarray, hull: np.ndarray | None) -> Found:
        found = card.detect(self._model.network, image, self._threshold)
        assert found.scores is not None
        return [
            (Obstacle(card.classes[kind], box.round(1).tolist(), rounded(score, 3)), None)
            for box, kind, score in zip(found.boxes, found.classes, found.scores, strict=True)
            if hull is None or _share_of(box, hull) <= MOST_ON_HULL
        ]


def _outlined(mask: np.ndarray) -> Found:
    """From the bottom of the frame up, and so roughly the nearest first."""
    outlines = sorted(find_outlines(mask), key=lambda outline: -outline.box[3])
    return [(Obstacle(CLASS_NAMES[OBSTACLE], box.tolist()), foot) for box, foot in outlines]


def _share_of(box: np.ndarray, mask: np.ndarray) -> float:
    (x0, y0), (x1, y1) = np.floor(box[:2]).astype(int), np.ceil(box[2:]).astype(int)
    return float(mask[y0:y1, x0:x1].mean())


def _load(path: Path, threads: int | None) -> Model:
    if path.is_dir():
        from seascaffold.deployment.torch_model import load_folder

        return load_folder(path, threads)
    if not path.exists():
        raise InputError(f"{path} does not exist. Give an ONNX file, or a folder such as models/segmenter.")
    if path.stat().st_size >= MAX_BYTES:
        raise InputError(f"{path} is over an ONNX file's limit of 2 GiB. Give the model before the input.")
    return load_onnx(path.read_bytes(), str(path), threads)
