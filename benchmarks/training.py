"""The segmenter's training step in this workspace. After `dvc repro`: `python -m benchmarks.training`."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from seascaffold.scaffolding.objective import Objective
from seascaffold.settings.params import Params, read_params
from seascaffold.training.batches import Batch, Batches
from seascaffold.training.device import Device, choose_device
from seascaffold.training.loop import fit
from stages.segmenter_training import new_segmenter, read_batches

UNTIMED_STEPS, STEPS = 20, 60


@dataclass(frozen=True)
class TimedBatches(Batches):
    """`times` holds when each batch was asked for and when it came; the last entry, when all was done."""

    times: list[tuple[float, float]] = field(default_factory=list)

    def on(self, device: Device, steps: range) -> Iterator[list[Batch]]:
        asked = time.perf_counter()
        for parts in super().on(device, steps):
            self.times.append((asked, time.perf_counter()))
            yield parts
            asked = time.perf_counter()
        if device.place.type == "cuda":
            torch.cuda.synchronize()
        self.times.append((time.perf_counter(),) * 2)


def measure(params: Params, device: Device) -> str:
    labels = Path("data/labels/partial.h5")
    objective = Objective(new_segmenter(params, labels), params.losses, params.retrain)
    batches = TimedBatches(**vars(read_batches(params, params.retrain, labels)))
    device.speed_up(objective.model)
    with TemporaryDirectory() as folder:
        fit(
            objective,
            batches,
            UNTIMED_STEPS + STEPS,
            params.retrain.optimizer,
            device,
            Path(folder) / "state",
        )
    timed = batches.times[UNTIMED_STEPS:]
    seconds, waiting = timed[-1][0] - timed[0][0], sum(came - asked for asked, came in timed)
    return (
        f"{device.kernels:<8}{1000 * seconds / STEPS:7.1f} ms a step, {waiting / seconds:.0%} waiting, "
        f"after {timed[0][0] - batches.times[0][0]:.0f} s for the first {UNTIMED_STEPS}"
    )


def main() -> None:
    """The arguments are values of compute.kernels to compare."""
    params = read_params(Path("params.yaml"))
    device = choose_device(params.compute)
    for kernels in sys.argv[1:] or [device.kernels]:
        print(measure(params, replace(device, kernels=kernels)))


if __name__ == "__main__":
    main()
