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
from seascaffold.settings.segmenter import Phase
from seascaffold.training import ranks
from seascaffold.training.batches import Batches
from seascaffold.training.device import choose_device
from seascaffold.training.loop import fit
from stages.training import resumable, write_losses

FRAMES, ANNOTATIONS, HORIZONS = map(Path, ["data/frames.h5", "data/annotations.json", "data/horizon.json"])


def new_segmenter(params: Params, labels: Path) -> Segmenter:
    torch.manual_seed(params.seed)
    # A network that never saw a horizon would be misled by one.
    horizons = read_horizons(HORIZONS)
    measured = any(name in horizons and not horizons[name].estimated for name in LabelFile(labels).names)
    network = params.network.model_copy(update={"use_horizon": params.network.use_horizon and measured})
    return Segmenter(network, (params.frames.width, params.frames.height))


def read_batches(params: Params, phase: Phase, labels: Path) -> Batches:
    samples = Samples(
        Frames(FRAMES),
        LabelFile(labels),
        read_annotations(ANNOTATIONS),
        read_horizons(HORIZONS),
        params.augmentation,
        params.losses,
        phase,
    )
    return Batches(samples.labels.names, samples.load, samples.labels.names, phase.batch_size, params.seed)


def train(params: Params, objective: Objective, labels: Path, name: str) -> None:
    phase, device = objective.settings, choose_device(params.compute)
    batches = read_batches(params, phase, labels)
    device.speed_up(objective.model)
    described = [params.seed, params.network, params.augmentation, params.losses, phase, device]
    with resumable(objective, [FRAMES, ANNOTATIONS, HORIZONS, labels], described) as checkpoint:
        history = fit(
            objective, batches, phase.epochs * batches.steps_per_epoch, phase.optimizer, device, checkpoint
        )
        if ranks.is_writer():
            objective.model.save(Path("models") / name)
            write_losses(name, history)
