"""What several decoders share. Maps are (batch, channels, rows, columns)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from seascaffold.networks.convolutions import convolve_doubled


class MeansNorm(nn.BatchNorm2d):
    """Batch norm of channel means. A batch of one has no spread, so it takes the running statistics."""

    def forward(self, means: Tensor) -> Tensor:
        if self.training and len(means) == 1:
            return F.batch_norm(means, self.running_mean, self.running_var, self.weight, self.bias)
        return super().forward(means)


class Attention(nn.Module):
    """BiSeNet's attention refinement: each channel is scaled by a function of all channels' means."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.convolution, self.norm = nn.Conv2d(channels, channels, 1), MeansNorm(channels)

    def forward(self, features: Tensor) -> Tensor:
        return features * self.norm(self.convolution(channel_means(features))).sigmoid()


class Fusion(nn.Module):
    """BiSeNet's feature fusion, as WaSR has it. The second map has the first one's size, or half of it."""

    def __init__(self, inputs: int, channels: int) -> None:
        super().__init__()
        self.convolution, self.norm = nn.Conv2d(inputs, channels, 3, padding=1), nn.BatchNorm2d(channels)
        self.gate = nn.Sequential(nn.Conv2d(channels, channels, 1), nn.Conv2d(channels, channels, 1))

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        if first.shape[2] == second.shape[2]:
            fused = self.convolution(joined(first, second))
        else:
            fine, coarse = self.convolution.weight.split([first.shape[1], second.shape[1]], dim=1)
            fused = F.conv2d(first, fine, self.convolution.bias, padding=1) + convolve_doubled(second, coarse)
        fused = self.norm(fused).relu_()
        return fused * (1 + self.gate(channel_means(fused)).sigmoid())


def channel_means(features: Tensor) -> Tensor:
    return features.mean((2, 3), keepdim=True)


def joined(first: Tensor, second: Tensor) -> Tensor:
    """The channels of both, in the first one's precision and channels-last. A plain `cat` loses either."""
    cells = [part.permute(0, 2, 3, 1) for part in (first, second.to(first.dtype))]
    return torch.cat(cells, dim=3).permute(0, 3, 1, 2)


def with_horizon(features: Tensor, below: Tensor | None) -> Tensor:
    """One more channel from `below`, the mask at stride 4, unless the network takes no horizon."""
    if below is None:
        return features
    step = below.shape[2] // features.shape[2]
    return joined(features, below[:, :, ::step, ::step])


def resized(features: Tensor, like: Tensor) -> Tensor:
    if features.shape[2] == like.shape[2]:
        return features
    return F.interpolate(features, like.shape[2:], mode="bilinear")


def atrous_rates(at_stride_8: list[int], stride: int) -> list[int]:
    """The dilations that reach as many pixels at another stride."""
    return [round(rate * 8 / stride) for rate in at_stride_8]
