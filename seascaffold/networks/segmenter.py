"""The segmentation network."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.geometry.camera import Size
from seascaffold.networks.bisenet import BiSeNetDecoder
from seascaffold.networks.deeplab import DeepLabDecoder
from seascaffold.networks.encoder import STRIDES, Encoder
from seascaffold.networks.pyramid import PyramidDecoder
from seascaffold.networks.refinenet import RefineNetDecoder
from seascaffold.networks.saved import load_model, save_model
from seascaffold.networks.wasr import WasrDecoder
from seascaffold.settings.network import Network

DECODERS: dict[str, Callable[[list[int], Network], nn.Module]] = {
    "pyramid": lambda encoder_channels, settings: PyramidDecoder(encoder_channels, settings.channels),
    "wasr": WasrDecoder,
    "deeplabv3": DeepLabDecoder,
    "refinenet": RefineNetDecoder,
    "bisenet": BiSeNetDecoder,
}


class Segmentation(NamedTuple):
    """Float32 logits (batch, 3, rows, columns) at the decoder's own stride, and the encoder's four maps."""

    logits: Tensor
    features: list[Tensor]


class Description(BaseModel):
    size: Size
    network: Network
    classes: tuple[str, ...] = CLASS_NAMES


class Segmenter(nn.Module):
    def __init__(self, settings: Network, size: Size) -> None:
        super().__init__()
        self.settings, self.size = settings, size
        # Not every timm model has this option.
        dilation = {"output_stride": settings.output_stride} if settings.output_stride < STRIDES[-1] else {}
        self.encoder = Encoder(settings.encoder, **dilation)
        self.decoder = DECODERS[settings.decoder](self.encoder.channels, settings)

    def save(self, folder: Path) -> None:
        save_model(folder, self, Description(size=self.size, network=self.settings))

    @staticmethod
    def load(folder: Path) -> Segmenter:
        return load_model(folder, Description, lambda saved: Segmenter(saved.network, saved.size))

    def forward(self, images: Tensor, horizons: Tensor) -> Segmentation:
        """RGB bytes (batch, height, width, 3), and the horizon's y (batch, width), NaN where unknown."""
        features = self.encoder(images)
        logits = self.decoder(features, self._horizon_map(horizons, images.shape[1]))
        return Segmentation(logits.float(), features)

    def logits(self, images: Tensor, horizons: Tensor, mirror: bool) -> Tensor:
        """With `mirror`, the mean with those of the mirror image, which seldom has the same false alarms."""
        logits = self(images, horizons).logits
        return (logits + self(images.flip(2), horizons.flip(1)).logits.flip(3)) / 2 if mirror else logits

    def _horizon_map(self, horizons: Tensor, height: int) -> Tensor | None:
        if self.settings.decoder == "pyramid":
            return _depth_below(horizons, height, STRIDES[0]) * self.settings.use_horizon
        return _mask_below(horizons, height, STRIDES[0]) if self.settings.use_horizon else None


def _depth_below(horizons: Tensor, height: int, stride: int) -> Tensor:
    """How many pixels each cell (batch, 1, height / stride, width / stride) lies below the horizon."""
    rows = torch.arange(stride / 2, height, stride, device=horizons.device)
    return (rows[:, None] - horizons.unflatten(1, (-1, stride)).mean(2)[:, None, None]).nan_to_num(0)


def _mask_below(horizons: Tensor, height: int, stride: int) -> Tensor:
    """WaSR's IMU mask: 1 where a cell's first pixel is below the horizon, 0 above it, 0.5 without one."""
    rows = torch.arange(0.5, height, stride, device=horizons.device)[:, None]
    horizons = horizons[:, None, None, ::stride]
    return torch.where(horizons.isnan(), 0.5, (rows > horizons).float())
