"""WaSR's decoder (Bovcon and Kristan, ICRA 2020), with the layers of the authors' PyTorch version."""

from torch import Tensor, nn
from torchvision.ops import Conv2dNormActivation

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.networks.blocks import Attention, Fusion, atrous_rates, channel_means, resized, with_horizon
from seascaffold.networks.convolutions import AtrousSum
from seascaffold.settings.network import Network

CONTEXT_CHANNELS = 32


class WasrDecoder(nn.Module):
    def __init__(self, encoder_channels: list[int], settings: Network) -> None:
        super().__init__()
        fine, middle, _, last = encoder_channels
        channels, imu = settings.channels, settings.use_horizon
        # At full width nothing is narrowed. Below it, the last map would take most of the time.
        deep = min(last, 2 * channels)
        merged = channels if imu else deep
        self.narrow = Conv2dNormActivation(last, deep, 1) if deep < last else nn.Identity()
        self.deep_attention = Attention(deep + imu)
        if imu:
            rates = atrous_rates([6, 12, 18], settings.output_stride)
            self.context = AtrousSum(deep, CONTEXT_CHANNELS, rates)
            self.deep_fusion = Fusion(deep + imu + CONTEXT_CHANNELS, channels)
        self.middle_attention = Attention(middle + imu)
        self.widen = nn.Conv2d(middle + imu, merged, 1, bias=not imu)
        self.fusion = Fusion(fine + imu + merged, channels)
        self.head = AtrousSum(channels, len(CLASS_NAMES), [6, 12, 18, 24])

    def forward(self, features: list[Tensor], below: Tensor | None) -> Tensor:
        """Logits at stride 4."""
        fine, middle, _, last = features
        last = self.narrow(last)
        deep = self.deep_attention(with_horizon(last, below))
        if below is not None:
            deep = self.deep_fusion(deep, self.context(last))
        middle = self.middle_attention(with_horizon(middle, below))
        merged = self.widen(middle * channel_means(middle)) + resized(deep, middle)
        return self.head(self.fusion(with_horizon(fine, below), merged))
