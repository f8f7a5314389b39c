"""Where and in what precision a network runs."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

import torch

from seascaffold.errors import InputError
from seascaffold.settings.training import Compute
from seascaffold.training import ranks
from seascaffold.training.shared_norm import SharedNorm


@dataclass(frozen=True)
class Device:
    place: torch.device
    bfloat16: bool
    kernels: str = "eager"
    crops_at_once: int | None = None

    def hold[Module: torch.nn.Module](self, module: Module) -> Module:
        return module.to(self.place, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def hold_for_training[Module: torch.nn.Module](self, module: Module) -> Module:
        if self.bfloat16 and self.place.type == "cpu":
            for layer in filter(_is_slow_in_bfloat16, module.modules()):
                layer.forward = partial(_in_float32, layer)
        return self.hold(module).train()

    def speed_up(self, network: torch.nn.Module) -> None:
        """For training on batches of one shape. A GPU runs a small kernel faster than Python launches it."""
        if self.kernels == "compile":
            network.compile()
        elif self.kernels == "graphs":
            network.forward = partial(_record_graphs, network)

    @contextmanager
    def training_pass(self) -> Iterator[None]:
        # A graph cannot keep weights that autocast has cached.
        autocast = torch.autocast(self.place.type, torch.bfloat16, self.bfloat16, self.kernels != "graphs")
        with autocast, SharedNorm() if ranks.count() > 1 else nullcontext():
            yield


def choose_device(settings: Compute) -> Device:
    has_gpu = torch.cuda.is_available()
    if settings.device == "cuda" and not has_gpu:
        raise InputError("compute.device is cuda, but torch finds no GPU. Set it to auto or cpu.")
    if has_gpu and settings.device != "cpu":
        place, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        place, native = "cpu", bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        _keep_freed_memory()
    bfloat16 = native if settings.precision == "auto" else settings.precision == "bfloat16"
    ranks.join(on_gpu=place == "cuda")
    # A graph can neither talk to other ranks nor add to the gradients of an earlier part.
    one_pass = place == "cuda" and ranks.count() == 1 and not settings.crops_at_once
    return Device(
        torch.device(place), bfloat16, settings.kernels if one_pass else "eager", settings.crops_at_once
    )


def _record_graphs(network: torch.nn.Module, *inputs: torch.Tensor) -> object:
    """The first pass records the forward and the backward kernels, and later ones replay them."""
    del network.forward
    torch.cuda.make_graphed_callables(network, tuple(map(torch.clone, inputs)), allow_unused_input=True)
    return network.forward(*inputs)


def _is_slow_in_bfloat16(layer: torch.nn.Module) -> bool:
    """On a CPU, the gradient of a wide or strided depthwise convolution takes up to 30 times as long."""
    depthwise = isinstance(layer, torch.nn.Conv2d) and layer.groups > 1
    return depthwise and (layer.kernel_size, layer.stride) != ((3, 3), (1, 1))


def _in_float32(layer: torch.nn.Module, features: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cpu", enabled=False):
        return type(layer).forward(layer, features.float()).to(features.dtype)


def _keep_freed_memory() -> None:
    """glibc returns each large tensor to the kernel, so that every step pays its page faults again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for option in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(option, 1 << 30)
