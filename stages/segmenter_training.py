"""What warmup and retrain share."""

from pathlib import Path

import torch

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.horizons import read_horizons
from seascaffold.networks.segmenter import Segmenter
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.scaffolding.objective import Objective
from seascaffold.scaffolding.samples import Samples
from seascaffold.settings.params import Params
from seascaffold.training import ranks
from seascaffold.training.batches import Batches
from seascaffold.training.device import choose_device
from seascaffold.training.loop import fit
from stages.training import resumable, write_losses


def new_segmenter(params: Params) -> Segmenter:
    torch.manual_seed(params.seed)
    return Segmenter(params.network, (params.frames.width, params.frames.height))


def train(params: Params, objective: Objective, labels: Path, name: str) -> None:
    frames, annotations, horizons = map(
        Path, ["data/frames.h5", "data/annotations.json", "data/horizon.json"]
    )
    samples = Samples(
        Frames(frames),
        LabelFile(labels),
        read_annotations(annotations),
        read_horizons(horizons),
        params.augmentation,
        params.losses,
        objective.settings,
    )
    settings, device = objective.settings, choose_device(params.compute)
    device.speed_up(objective.model)
    batches = Batches(
        samples.labels.names, samples.load, samples.labels.names, settings.batch_size, params.seed
    )
    described = [params.seed, params.network, params.augmentation, params.losses, settings, device]
    with resumable(objective, [frames, annotations, horizons, labels], described) as checkpoint:
        history = fit(
            objective,
            batches,
            settings.epochs * batches.steps_per_epoch,
            settings.optimizer,
            device,
            checkpoint,
        )
        if ranks.is_writer():
            objective.model.save(Path("models") / name)
            write_losses(name, history)
