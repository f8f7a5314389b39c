"""Cheaper ways to the results of two convolutions that are slow as they are usually written."""

from itertools import product
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def convolve_doubled(features: Tensor, weight: Tensor) -> Tensor:
    """A padded 3x3 convolution of `features` upsampled twofold by nearest neighbours, at 4/9 of its cost.

    A 3x3 window there sees only 2x2 different cells, so the weights that share a cell are added first.
    """
    kernel = weight.flip(2, 3).transpose(0, 1)
    kernel = F.pad(kernel, (0, 1)) + F.pad(kernel, (1, 0))
    kernel = F.pad(kernel, (0, 0, 0, 1)) + F.pad(kernel, (0, 0, 1, 0))
    return F.conv_transpose2d(features, kernel, stride=2, padding=1)


class AtrousSum(nn.ModuleList):
    """DeepLabV2's spatial pyramid: the sum of 3x3 convolutions at several dilations.

    Each would read the whole of a wide input nine times, for a few outputs. So one 1x1 convolution applies
    all their weights, and its narrow results are shifted into place.
    """

    def __init__(self, inputs: int, outputs: int, rates: list[int]) -> None:
        super().__init__(nn.Conv2d(inputs, outputs, 3, padding=rate, dilation=rate) for rate in rates)
        self.outputs, self.rates = outputs, rates

    def forward(self, features: Tensor) -> Tensor:
        branches: list[Any] = list(self)
        rows, columns = features.shape[2:]
        weight = torch.cat([branch.weight.permute(2, 3, 0, 1).flatten(0, 2) for branch in branches])
        taps = F.conv2d(features, weight[..., None, None]).contiguous().split(self.outputs, dim=1)
        # The bias keeps the sum in float32 under autocast.
        total = torch.stack([branch.bias for branch in branches]).sum(0)[:, None, None]
        for tap, (rate, y, x) in zip(taps, product(self.rates, range(3), range(3)), strict=True):
            total = total + F.pad(tap, [rate] * 4).narrow(2, y * rate, rows).narrow(3, x * rate, columns)
        return total
