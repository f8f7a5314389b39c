"""A reweighted step against the unrolled one. After `dvc repro`: `python -m benchmarks.reweighting`."""

import resource
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from benchmarks.unrolled import unrolled_weights
from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.index import read_index
from seascaffold.detection.crops import read_crops
from seascaffold.detection.detector import Detector
from seascaffold.detection.evidence import Evidence
from seascaffold.detection.losses import CropLosses, normaliser
from seascaffold.detection.objectives import GradientObjective, PlainObjective, TrustObjective
from seascaffold.detection.reweighting import alignments, crop_weights
from seascaffold.detection.samples import CropSamples, checked_part
from seascaffold.settings.params import read_params
from seascaffold.training.batches import Batch
from seascaffold.training.device import choose_device

STEPS = 12
OBJECTIVES = {"gradient": GradientObjective, "trust": TrustObjective, "plain": PlainObjective}


def prepare() -> tuple[CropLosses, CropSamples, list[Batch]]:
    """The workspace's trained detector, and batches that bring as many checked crops along."""
    params, model = read_params(Path("params.yaml")), Detector.load(Path("models/detectors/plain"))
    labels, index = read_boxes(Path("data/blend.json"))[1], read_index(Path("data/frames.json"))
    samples = CropSamples(
        read_crops(Path("data/crops.json")), labels, index, model.anchors.numpy(), params.detector
    )
    device, random, size = choose_device(params.compute), np.random.default_rng(0), params.detector.batch_size
    hands = [[samples.items[n] for n in random.integers(len(samples.items), size=size)] for _ in range(STEPS)]
    batches = [samples.load_with_checked(hand, random) | {"trust": torch.ones(size)} for hand in hands]
    losses = device.hold(CropLosses(model, model.anchors, params.detector)).train()
    return (
        losses,
        samples,
        [{key: value.to(device.place) for key, value in batch.items()} for batch in batches],
    )


def loss_function(method: str, losses: CropLosses, samples: CropSamples) -> Callable[[Batch], torch.Tensor]:
    if method == "unrolled":
        return lambda batch: (
            unrolled_weights(losses, batch, checked_part(batch)) @ losses(batch).sum(1) / normaliser(batch)
        )
    objective = OBJECTIVES[method](losses, Evidence(samples.slots, losses.model.class_count))
    return lambda batch: torch.stack(list(objective(batch).values())).sum()


def measure(method: str) -> tuple[float, float]:
    """The median seconds of a step, and the megabytes that the steps add to the process's peak."""
    losses, samples, batches = prepare()
    loss_of, optimizer = loss_function(method, losses, samples), torch.optim.AdamW(losses.parameters(), 1e-5)
    before, seconds = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, []
    for batch in batches:
        start = time.perf_counter()
        optimizer.zero_grad()
        loss = loss_of(batch)
        if loss.requires_grad:
            loss.backward()
            optimizer.step()
        loss.item()  # waits for a GPU
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def weight_errors() -> list[float]:
    """For each batch, Σ|w - exact|, against the unrolled step in float64. The exact weights sum to 1."""
    losses, _, batches = prepare()
    exact_losses, errors = deepcopy(losses).double(), []
    for batch in batches:
        weights = crop_weights(alignments(losses, batch, checked_part(batch)))
        errors.append(
            (weights - unrolled_weights(exact_losses, batch, checked_part(batch))).abs().sum().item()
        )
    return errors


def main() -> None:
    # A process for each, so that each has its own peak of memory.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        methods = ["unrolled", *OBJECTIVES]
        results = dict(zip(methods, pool.map(measure, methods), strict=True))
    for method, (seconds, megabytes) in results.items():
        print(f"{method:<10}{seconds:7.3f} s{results['unrolled'][0] / seconds:6.2f}x{megabytes:7.0f} MB")
    errors = weight_errors()
    print(f"The gradient rule's error: median {statistics.median(errors):.2%}, worst {max(errors):.2%}")


if __name__ == "__main__":
    main()
