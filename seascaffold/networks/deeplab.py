"""DeepLabV3's decoder (Chen and others, 2017). At 256 channels it is torchvision's `DeepLabHead`."""

from torch import Tensor, nn
from torchvision.models.segmentation.deeplabv3 import ASPP

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.networks.blocks import MeansNorm, atrous_rates, with_horizon
from seascaffold.settings.network import Network


class DeepLabDecoder(nn.Module):
    def __init__(self, encoder_channels: list[int], settings: Network) -> None:
        super().__init__()
        channels, rates = settings.channels, atrous_rates([12, 24, 36], settings.output_stride)
        pyramid = ASPP(encoder_channels[-1] + settings.use_horizon, rates, channels)
        pyramid.convs[-1][2] = MeansNorm(channels)  # of the branch that pools the whole image
        self.layers = nn.Sequential(
            pyramid,
            nn.Conv2d(channels, channels, 3, padding=1, bias=False),
            nn.BatchNorm2d(channels),
            nn.ReLU(),
            nn.Conv2d(channels, len(CLASS_NAMES), 1),
        )

    def forward(self, features: list[Tensor], below: Tensor | None) -> Tensor:
        """Logits at the encoder's output stride."""
        return self.layers(with_horizon(features[-1], below))
