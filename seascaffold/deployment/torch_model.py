"""A model folder, run by PyTorch."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from seascaffold.deployment.model import Card, DetectorCard, Model, SegmenterCard
from seascaffold.detection.detector import Detector
from seascaffold.errors import InputError
from seascaffold.networks.decision import load_odds
from seascaffold.networks.segmenter import Segmenter


class Graph(nn.Module):
    """A network with only the inputs and outputs that its card names, at the working size."""

    def __init__(self, model: Segmenter | Detector, mirror: bool = False) -> None:
        super().__init__()
        self.model, self.mirror = model, mirror

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        if isinstance(self.model, Detector):
            return self.model.candidates(*inputs)
        images, horizons = inputs
        return (self.model.logits(images, horizons, self.mirror),)

    @torch.inference_mode()
    def run(self, *inputs: np.ndarray) -> list[np.ndarray]:
        outputs = self(*(torch.from_numpy(array).to(self.model.encoder.mean.device) for array in inputs))
        return [output.cpu().numpy() for output in outputs]


def read_folder(folder: Path) -> tuple[Card, Graph]:
    try:
        is_detector = "tiling" in json.loads((folder / "model.json").read_bytes())
        odds = load_odds(folder)
    except OSError, ValueError, TypeError:
        raise InputError(
            f"{folder} is not a whole model folder. Give one such as models/segmenter or "
            "models/detectors/plain, after `dvc repro` or `dvc pull`."
        ) from None
    if is_detector:
        detector = Detector.load(folder)
        card = DetectorCard(classes=tuple(detector.description.classes), tiling=detector.description.tiling)
        return card, Graph(detector).eval()
    segmenter = Segmenter.load(folder)
    return SegmenterCard(size=segmenter.size, odds=odds), Graph(segmenter, odds.mirror).eval()


def load_folder(folder: Path, threads: int | None = None) -> Model:
    if threads:
        torch.set_num_threads(threads)
    card, graph = read_folder(folder)
    return Model(card, graph.to("cuda" if torch.cuda.is_available() else "cpu").run)
