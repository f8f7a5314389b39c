"""Batches that depend on the seed and the step alone, so that a resumed training sees the same ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from seascaffold.errors import InputError
from seascaffold.training import ranks
from seascaffold.training.device import Device

Batch = dict[str, torch.Tensor]
ON_HOST = "host "
"""Before the key of a tensor that is not to move to the device."""
FRAMES = ON_HOST + "frames"
"""The key of each crop's index into `Batches.frames`."""
MOST_WORKERS = 8


@dataclass(frozen=True)
class Batches[Item]:
    """Each epoch deals all `items` out in a new order; `load` turns a hand of them into tensors.

    `load` spawns a generator for each item, so that an item comes out the same however the hand is split.
    What `load` reads of the training may change only in `between_loads`, or a result would depend on timing.
    """

    items: Sequence[Item]
    load: Callable[[list[Item], np.random.Generator], Batch]
    frames: Sequence[str]
    size: int
    seed: int
    between_loads: Callable[[], None] | None = None

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.items) / self.size)

    def part(self, step: int, places: range) -> Batch:
        """The items at those places of the step's hand."""
        epoch, position = divmod(step, self.steps_per_epoch)
        order = np.random.default_rng([self.seed, 0, epoch]).permutation(len(self.items))
        # The last batch wraps around, since batch norm misbehaves on a small one.
        hand = order.take(position * self.size + np.array(places), mode="wrap")
        seeds = np.random.SeedSequence([self.seed, 1, step], n_children_spawned=places.start)
        return self.load([self.items[index] for index in hand], np.random.default_rng(seeds))

    def on(self, device: Device, steps: range) -> Iterator[list[Batch]]:
        """For each step, this rank's share of the batch, in the parts that pass through the network."""
        on_gpu = device.place.type == "cuda"
        # On a CPU, one thread keeps up with the network.
        workers = min(MOST_WORKERS, torch.get_num_threads() - 1) if on_gpu else 0
        shares = _Shares(self, _own_places(self.size, device.crops_at_once))
        loaded = iter(DataLoader(shares, None, sampler=steps, num_workers=workers, pin_memory=on_gpu))
        with ThreadPoolExecutor(1) as ahead:
            parts = next(loaded, None)
            while parts:
                if self.between_loads:
                    self.between_loads()
                coming = ahead.submit(next, loaded, None)
                yield [_moved(part, device.place) for part in parts]
                parts = coming.result()


@dataclass(frozen=True)
class _Shares(Dataset[list[Batch]]):
    batches: Batches
    parts: list[range]

    def __getitem__(self, step: int) -> list[Batch]:
        return [self.batches.part(step, places) for places in self.parts]


def as_batch(arrays: dict[str, np.ndarray]) -> Batch:
    """Loading stays in NumPy to the last, since torch would start a second set of threads for it."""
    return {key: torch.from_numpy(array) for key, array in arrays.items()}


def _own_places(size: int, at_once: int | None) -> list[range]:
    share, rest = divmod(size, ranks.count())
    if rest:
        raise InputError(f"{ranks.count()} processes cannot share {size} crops. Change the batch_size.")
    parts = math.ceil(share / (at_once or share))
    own = np.arange(share) + ranks.rank() * share
    return [range(part[0], part[-1] + 1) for part in np.array_split(own, parts)]


def _moved(batch: Batch, place: torch.device) -> Batch:
    return {
        key: tensor if key.startswith(ON_HOST) else tensor.to(place, non_blocking=True)
        for key, tensor in batch.items()
    }
