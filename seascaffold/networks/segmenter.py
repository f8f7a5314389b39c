"""The segmentation network."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.encoder import STRIDES, Encoder
from seascaffold.networks.pyramid import PyramidDecoder
from seascaffold.networks.saved import load_model, save_model
from seascaffold.settings.network import Network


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
        self.encoder = Encoder(settings.encoder)
        self.decoder = PyramidDecoder(self.encoder.channels, settings.channels)

    def save(self, folder: Path) -> None:
        save_model(folder, self, Description(size=self.size, network=self.settings))

    @staticmethod
    def load(folder: Path) -> "Segmenter":
        return load_model(folder, Description, lambda saved: Segmenter(saved.network, saved.size))

    def forward(self, images: Tensor, horizons: Tensor) -> Segmentation:
        """RGB bytes (batch, height, width, 3), and the horizon's y (batch, width), NaN where unknown."""
        features = self.encoder(images)
        depth = _depth_below(horizons, images.shape[1], STRIDES[0]) * self.settings.use_horizon
        return Segmentation(self.decoder(features, depth).float(), features)


def _depth_below(horizons: Tensor, height: int, stride: int) -> Tensor:
    """How many pixels each cell (batch, 1, height / stride, width / stride) lies below the horizon."""
    rows = torch.arange(stride / 2, height, stride, device=horizons.device)
    return (rows[:, None] - horizons.unflatten(1, (-1, stride)).mean(2)[:, None, None]).nan_to_num(0)


def horizon_input(horizon: Horizon | None, size: Size) -> np.ndarray:
    """A frame's horizon (width,) as the network takes it. One estimated from the image adds nothing."""
    rows = horizon.rows(size) if horizon and not horizon.estimated else np.full(size[0], np.nan)
    return rows.astype(np.float32)
