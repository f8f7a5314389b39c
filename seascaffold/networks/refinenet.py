"""RefineNet's decoder (Lin and others, CVPR 2017), with batch norm and one residual unit to a step."""

from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.ops import Conv2dNormActivation

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.networks.blocks import resized, with_horizon
from seascaffold.settings.network import Network


class RefineNetDecoder(nn.Module):
    def __init__(self, encoder_channels: list[int], settings: Network) -> None:
        super().__init__()
        channels = settings.channels
        self.adapters = nn.ModuleList(
            nn.Sequential(_convolution(width + settings.use_horizon, channels, 1), _ResidualUnit(channels))
            for width in encoder_channels
        )
        self.refiners = nn.ModuleList(
            nn.Sequential(_ChainedPooling(channels), _ResidualUnit(channels)) for _ in encoder_channels
        )
        self.head = nn.Conv2d(channels, len(CLASS_NAMES), 1)

    def forward(self, features: list[Tensor], below: Tensor | None) -> Tensor:
        """Logits at stride 4."""
        coarser = None
        for level in reversed(range(len(features))):
            path = self.adapters[level](with_horizon(features[level], below))
            coarser = self.refiners[level](path if coarser is None else path + resized(coarser, path))
        return self.head(coarser)


class _ResidualUnit(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = _convolution(channels, channels, 3), _convolution(channels, channels, 3)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.second(self.first(features.relu()).relu())


class _ChainedPooling(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.links = nn.ModuleList(_convolution(channels, channels, 3) for _ in range(2))

    def forward(self, features: Tensor) -> Tensor:
        total = pooled = features.relu()
        for link in self.links:
            pooled = link(F.max_pool2d(pooled, 5, stride=1, padding=2))
            total = total + pooled
        return total


def _convolution(inputs: int, outputs: int, side: int) -> nn.Module:
    return Conv2dNormActivation(inputs, outputs, side, activation_layer=None)
