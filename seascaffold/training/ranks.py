"""The processes that torchrun starts. Alone, a process is rank 0 of 1, and none of this costs anything."""

import atexit
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch import distributed as dist


def join(on_gpu: bool) -> None:
    if int(os.environ.get("WORLD_SIZE", 1)) > 1 and not dist.is_initialized():
        if on_gpu:
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        dist.init_process_group("cpu:gloo,cuda:nccl" if on_gpu else "gloo")
        atexit.register(dist.destroy_process_group)


def count() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


def rank() -> int:
    return dist.get_rank() if dist.is_initialized() else 0


def is_writer() -> bool:
    """One process writes what all have computed."""
    return rank() == 0


class _Mean(torch.autograd.Function):
    """Linear and symmetric, so it is its own derivative in both modes."""

    @staticmethod
    def forward(context: Any, values: Tensor) -> Tensor:
        total = values.clone(memory_format=torch.contiguous_format)
        dist.all_reduce(total)
        return total / count()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Tensor:
        return mean(*gradients)

    @staticmethod
    def jvp(context: Any, *tangents: Tensor) -> Tensor:
        return mean(*tangents)


def mean(values: Tensor) -> Tensor:
    """Over the ranks. Each must call it at the same point."""
    return _Mean.apply(values) if count() > 1 else values


def mean_number(value: float) -> float:
    """On the host, so that no GPU is waited for."""
    return mean(torch.tensor(value, dtype=torch.float64)).item() if count() > 1 else value


def average(tensors: Sequence[Tensor]) -> None:
    """Replace each by its mean over the ranks, in one message."""
    if count() > 1:
        means = mean(torch.cat([tensor.flatten() for tensor in tensors]))
        for tensor, values in zip(tensors, means.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(values.view(tensor.shape))


def gather[Item](own: Item) -> list[Item]:
    """What each rank passed, in the order of the ranks."""
    gathered = [own] * count()
    if count() > 1:
        dist.all_gather_object(gathered, own)
    return gathered


def share_of[Item](items: Sequence[Item]) -> Sequence[Item]:
    return items[rank() :: count()]


def shared_map[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """All results in order, of which each rank computes its share."""
    for first in range(0, len(items), count()):
        own = share_of(items[first : first + count()])
        for results in gather([work(item) for item in own]):
            yield from results
