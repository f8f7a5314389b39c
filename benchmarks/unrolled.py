"""The reweighting paper's step, literally. Tests compare ours with it too."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.func import functional_call

from seascaffold.detection.losses import CropLosses, mean_loss
from seascaffold.training.batches import Batch


def unrolled_weights(
    losses: CropLosses, batch: Batch, checked: Batch, alpha: float = 0.01, eta: float = 1
) -> Tensor:
    theta = dict(losses.named_parameters())

    def f(parameters: Mapping[str, Tensor], crops: Batch) -> Tensor:
        buffers = {name: value.clone() for name, value in losses.named_buffers()}
        return functional_call(losses, (dict(parameters), buffers), (crops,))

    crop_losses = f(theta, batch).sum(1)
    epsilon = torch.zeros_like(crop_losses, requires_grad=True)
    perturbed = (epsilon * crop_losses).sum()  # eq. 1
    gradients = torch.autograd.grad(perturbed, list(theta.values()), create_graph=True)
    stepped = {name: theta[name] - alpha * g for name, g in zip(theta, gradients, strict=True)}  # eq. 2
    meta_loss = mean_loss(f(stepped, checked), checked)  # eq. 3
    u = -eta * torch.autograd.grad(meta_loss, epsilon)[0]  # eq. 4
    rectified = u.clamp(min=0)
    return rectified / rectified.sum() if rectified.any() else rectified
