"""Eqs. 2 to 4: a crop counts as far as a step on it would help on the reweight set."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.func import functional_call

from seascaffold.detection.losses import CropLosses, mean_loss
from seascaffold.training.batches import Batch

PROBE_LENGTH = {torch.float32: 3e-4, torch.float64: 1e-8}
"""A longer step through parameter space meets the loss's curvature, and a shorter one its rounding."""


def trusted_gradient(losses: CropLosses, checked: Batch) -> dict[str, Tensor]:
    """Of eq. 3's loss on crops from the reweight set."""
    parameters = dict(losses.named_parameters())
    gradients = torch.autograd.grad(mean_loss(losses(checked), checked), list(parameters.values()))
    return dict(zip(parameters, gradients, strict=True))


@torch.no_grad()
def alignments(losses: CropLosses, batch: Batch, here: Tensor, direction: Mapping[str, Tensor]) -> Tensor:
    """Eq. 4: g_i · g_trusted (crops,), for a unit g_trusted, from the crops' losses `here`.

    That is the slope of crop i's loss along g_trusted, so one more forward pass gives it for all crops.
    """
    length = PROBE_LENGTH[here.dtype]
    scale = length / nn.utils.get_total_norm(direction.values()).clamp(min=1e-20)
    moved = {name: value + scale * direction[name] for name, value in losses.named_parameters()}
    # Copies, so that the probe leaves no trace in batch norm's statistics.
    buffers = {name: value.clone() for name, value in losses.named_buffers()}
    return (functional_call(losses, (moved, buffers), (batch,)) - here).sum(1) / length


def crop_weights(merits: Tensor) -> Tensor:
    """Rectified, and summing to 1 unless all are 0."""
    helpful = merits.clamp(min=0)
    return helpful / helpful.sum().clamp(min=torch.finfo(helpful.dtype).tiny)
