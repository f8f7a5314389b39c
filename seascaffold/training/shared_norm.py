"""Batch norm over the crops of all ranks. torch's SyncBatchNorm has no forward mode, and needs a GPU."""

from collections.abc import Callable
from typing import Any

from torch import Tensor
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode

from seascaffold.training import ranks


class SharedNorm(TorchFunctionMode):
    """Within it, every kind of batch norm layer shares its statistics."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        shared = func is F.batch_norm and kwargs["training"]
        return _batch_norm(*args, **kwargs) if shared else func(*args, **kwargs or {})


def _batch_norm(
    features: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    weight: Tensor,
    bias: Tensor,
    training: bool,
    momentum: float,
    eps: float,
) -> Tensor:
    values = features.to(weight.dtype).movedim(1, -1)
    others = tuple(range(values.dim() - 1))
    mean = ranks.mean(values.mean(others))
    centred = values - mean
    variance = ranks.mean(centred.square().mean(others))
    samples = ranks.count() * values.numel() / len(mean)
    running_mean.lerp_(mean.detach(), momentum)
    running_var.lerp_(variance.detach() * samples / (samples - 1), momentum)
    return (centred * (weight * (variance + eps).rsqrt()) + bias).movedim(-1, 1).to(features.dtype)
