"""The losses of a training, read back from the device only now and then."""

import math
from typing import NamedTuple

import torch

from seascaffold.errors import InputError
from seascaffold.training import ranks
from seascaffold.training.batches import FRAMES, Batch, Batches

History = list[dict[str, float]]
"""The mean of each loss, for each epoch."""
STEPS_UNREAD = 20


class _Step(NamedTuple):
    number: int
    names: list[str]
    losses: torch.Tensor
    frames: list[int]


class LossLog:
    """Reading a number makes the host wait for a GPU, which then waits for the host's next step."""

    def __init__(self, batches: Batches, history: History) -> None:
        self._batches, self._history = batches, history
        self._unread: list[_Step] = []
        self.latest = math.nan

    def add(self, step: int, losses: dict[str, torch.Tensor], parts: list[Batch]) -> None:
        frames = [frame for part in parts for frame in part[FRAMES].tolist()]
        self._unread.append(_Step(step, list(losses), ranks.mean(torch.stack(list(losses.values()))), frames))
        if len(self._unread) >= STEPS_UNREAD or math.isnan(self.latest):
            self.read()

    def read(self) -> History:
        for step in self._unread:
            values = dict(zip(step.names, step.losses.tolist(), strict=True))
            self.latest = values["loss"]
            if not math.isfinite(self.latest):
                frames = ", ".join(sorted({self._batches.frames[frame] for frame in step.frames}))
                raise InputError(
                    f"The loss is not finite at step {step.number}, on the frames {frames}: {values}. "
                    "Look at their labels, or lower the learning_rate."
                )
            epoch, position = divmod(step.number, self._batches.steps_per_epoch)
            if epoch == len(self._history):
                self._history.append({})
            means = self._history[epoch]
            means |= {
                name: (means.get(name, 0) * position + values[name]) / (position + 1) for name in values
            }
        self._unread.clear()
        return self._history
