"""BiSeNet's decoder (Yu and others, ECCV 2018). Its spatial path starts from the encoder's first map."""

from torch import Tensor, nn
from torchvision.ops import Conv2dNormActivation

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.networks.blocks import Attention, Fusion, MeansNorm, channel_means, resized, with_horizon
from seascaffold.settings.network import Network


class BiSeNetDecoder(nn.Module):
    def __init__(self, encoder_channels: list[int], settings: Network) -> None:
        super().__init__()
        fine, _, third, last = encoder_channels
        channels = settings.channels
        self.spatial = nn.Sequential(
            Conv2dNormActivation(fine + settings.use_horizon, channels, stride=2),
            Conv2dNormActivation(channels, channels),
        )
        self.scene = Conv2dNormActivation(last, channels, 1, norm_layer=MeansNorm)
        self.attentions = nn.ModuleList(
            nn.Sequential(Conv2dNormActivation(width, channels), Attention(channels))
            for width in (last, third)
        )
        self.fusion = Fusion(2 * channels, channels)
        self.head = nn.Conv2d(channels, len(CLASS_NAMES), 1)

    def forward(self, features: list[Tensor], below: Tensor | None) -> Tensor:
        """Logits at stride 8."""
        fine, _, third, last = features
        context = self.scene(channel_means(last)) + self.attentions[0](last)
        context = resized(context, third) + self.attentions[1](third)
        spatial = self.spatial(with_horizon(fine, below))
        return self.head(self.fusion(spatial, resized(context, spatial)))
