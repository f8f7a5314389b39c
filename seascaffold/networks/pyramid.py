"""A light top-down decoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.ops import Conv2dNormActivation

from seascaffold.datasets.classes import CLASS_NAMES


class PyramidDecoder(nn.Module):
    def __init__(self, encoder_channels: list[int], channels: int) -> None:
        super().__init__()
        self.laterals = nn.ModuleList(
            Conv2dNormActivation(width, channels, 1, activation_layer=None) for width in encoder_channels
        )
        self.horizons = nn.ModuleList(nn.Conv2d(2, channels, 1, bias=False) for _ in encoder_channels)
        self.blends = nn.ModuleList(Conv2dNormActivation(channels, channels) for _ in encoder_channels)
        self.head = nn.Conv2d(channels, len(CLASS_NAMES), 1)

    def forward(self, features: list[Tensor], depth: Tensor) -> Tensor:
        """Logits at stride 4, from the pixels (batch, 1, height / 4, width / 4) below the horizon."""
        horizon = torch.cat([torch.tanh(depth / 8), torch.tanh(depth / 64)], dim=1)
        coarser = None
        for level in reversed(range(len(features))):
            merged = self.laterals[level](features[level])
            merged = merged + self.horizons[level](F.avg_pool2d(horizon, 2**level))
            if coarser is not None:
                merged = merged + F.interpolate(coarser, scale_factor=2, mode="bilinear")
            coarser = self.blends[level](merged)
        return self.head(coarser)
