"""Batches that depend on the seed and the step alone, so that a resumed training sees the same ones."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

Item = TypeVar("Item")
Batch = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Batches(Dataset[Batch], Generic[Item]):
    """Each epoch deals all `items` out in a new order; `load` turns a hand of them into tensors."""

    items: Sequence[Item]
    load: Callable[[list[Item], np.random.Generator], Batch]
    size: int
    seed: int

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.items) / self.size)

    def __getitem__(self, step: int) -> Batch:
        epoch, position = divmod(step, self.steps_per_epoch)
        order = np.random.default_rng([self.seed, 0, epoch]).permutation(len(self.items))
        # The last batch wraps around, since batch norm misbehaves on a small one.
        hand = order.take(range(position * self.size, (position + 1) * self.size), mode="wrap")
        return self.load([self.items[index] for index in hand], np.random.default_rng([self.seed, 1, step]))

    def on(self, device: torch.device, steps: range) -> Iterator[Batch]:
        on_gpu = device.type == "cuda"
        # On a CPU, workers would only take cores from the network.
        workers = min(8, os.cpu_count() or 1) if on_gpu else 0
        for batch in DataLoader(self, None, sampler=steps, num_workers=workers, pin_memory=on_gpu):
            yield {key: tensor.to(device, non_blocking=True) for key, tensor in batch.items()}
