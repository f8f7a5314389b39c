"""Eqs. 2 to 4: a crop counts as far as a step on it would help on the reweight set."""

import warnings

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.func import functional_call

from seascaffold.detection.losses import CropLosses, mean_loss
from seascaffold.training import ranks
from seascaffold.training.batches import Batch

# torch's forward mode uses it.
warnings.filterwarnings("ignore", "`torch.jit.script` is")


def alignments(losses: CropLosses, batch: Batch, checked: Batch) -> Tensor:
    """Eq. 4: g_i · g_trusted (crops,), where g_trusted is the gradient of eq. 3's loss on `checked` crops.

    That is the slope of crop i's loss along g_trusted, so one forward-mode pass gives it for all crops.
    """
    theta = dict(losses.named_parameters())
    # Copies, so that these passes leave no trace in batch norm's statistics.
    buffers = {name: value.clone() for name, value in losses.named_buffers()}
    trusted_loss = mean_loss(functional_call(losses, buffers, (checked,)), checked)
    g_trusted = torch.autograd.grad(trusted_loss, list(theta.values()))
    ranks.average(g_trusted)
    with torch.no_grad(), forward_ad.dual_level():
        along = {name: forward_ad.make_dual(theta[name], g) for name, g in zip(theta, g_trusted, strict=True)}
        slopes = forward_ad.unpack_dual(functional_call(losses, (along, buffers), (batch,))).tangent
    assert slopes is not None
    return slopes.sum(1)


def crop_weights(merits: Tensor) -> Tensor:
    """Rectified, and summing to 1 on the average rank, unless all are 0."""
    helpful = merits.clamp(min=0)
    return helpful / ranks.mean(helpful.sum()).clamp(min=torch.finfo(helpful.dtype).tiny)
