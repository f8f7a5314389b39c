"""What the stages that train a detector share."""

from collections.abc import Mapping
from pathlib import Path

import torch

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.index import read_index
from seascaffold.detection.crops import Crops
from seascaffold.detection.detector import Description, Detector
from seascaffold.detection.losses import CropLosses
from seascaffold.detection.samples import CropSamples
from seascaffold.settings.params import Params


def prepare(
    params: Params, classes: list[str], labels: Mapping[str, FrameBoxes], crops: Crops, seed: int
) -> tuple[Detector, CropLosses, CropSamples]:
    torch.manual_seed(seed)
    model = Detector(Description(classes=classes, network=params.retinanet, tiling=crops.tiling))
    samples = CropSamples(crops, labels, read_index(Path("data/frames.json")), model.anchors.numpy(), params.detector)
    return model, CropLosses(model, model.anchors, params.detector), samples
