"""What the stages that train a detector share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.index import FrameInfo
from seascaffold.detection.crops import Crops
from seascaffold.detection.detector import Description, Detector
from seascaffold.detection.evidence import Evidence
from seascaffold.detection.losses import CropLosses
from seascaffold.detection.samples import CropSamples
from seascaffold.detection.variants import assemble
from seascaffold.settings.detector import Weighting
from seascaffold.settings.params import Params
from seascaffold.training.device import choose_device
from seascaffold.training.history import History
from seascaffold.training.loop import fit
from stages.training import resumable


@contextmanager
def trained_detector(
    params: Params,
    classes: list[str],
    labels: Mapping[str, FrameBoxes],
    index: Mapping[str, FrameInfo],
    crops: Crops,
    seed: int,
    weighting: Weighting,
    inputs: list[Path],
) -> Iterator[tuple[Detector, Evidence, History]]:
    """The checkpoint lasts until the caller has written its outputs."""
    torch.manual_seed(seed)
    settings, device = params.detector, choose_device(params.compute)
    model = Detector(Description(classes=classes, network=params.retinanet, tiling=crops.tiling))
    samples = CropSamples(crops, labels, index, model.anchors.numpy(), settings)
    objective, batches = assemble(CropLosses(model, model.anchors, settings), samples, weighting, seed)
    if weighting != "gradient":  # that rule runs the network on other weights too
        device.speed_up(model)
    steps = settings.steps or settings.epochs * batches.steps_per_epoch
    with resumable(
        model, inputs, [seed, model.description, crops, settings, weighting, device]
    ) as checkpoint:
        history = fit(objective, batches, steps, settings.optimizer, device, checkpoint)
        yield model.eval(), objective.evidence, history
