"""Any timm network as a four-level feature pyramid."""

import logging
from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from seascaffold.errors import InputError
from seascaffold.settings import training as settings

STRIDES = [4, 8, 16, 32]

# timm warns that the classifier's weights go unused.
logging.getLogger("timm").setLevel(logging.ERROR)


class Encoder(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, encoder: settings.Encoder, **options: Any) -> None:
        super().__init__()
        self.body = _create(encoder, options)
        if self.body.feature_info.reduction() != STRIDES:
            raise InputError(
                f"encoder.name: {encoder.name} has no features at strides 4 to 32. Try resnet18."
            )
        self.channels: list[int] = self.body.feature_info.channels()
        self.register_buffer("mean", 255 * torch.tensor(self.body.pretrained_cfg["mean"]).view(3, 1, 1))
        self.register_buffer("deviation", 255 * torch.tensor(self.body.pretrained_cfg["std"]).view(3, 1, 1))

    def forward(self, images: Tensor) -> list[Tensor]:
        """RGB bytes (batch, height, width, 3) -> a map (batch, channels, rows, columns) for each stride."""
        return self.body((images.permute(0, 3, 1, 2) - self.mean) / self.deviation)


def _create(encoder: settings.Encoder, options: dict[str, Any]) -> Any:
    if not timm.is_model(encoder.name):
        raise InputError(f"encoder.name: timm has no model {encoder.name!r}. See timm.list_models().")
    source = {}
    if isinstance(encoder.pretrained, str):
        if not Path(encoder.pretrained).is_file():
            raise InputError(f"encoder.pretrained: {encoder.pretrained} does not exist. Put the file there.")
        source = {"file": encoder.pretrained}
    try:
        return timm.create_model(
            encoder.name,
            pretrained=bool(encoder.pretrained),
            pretrained_cfg_overlay=source,
            features_only=True,
            out_indices=(-4, -3, -2, -1),
            **options,
        )
    except Exception as error:  # timm passes on whatever the hub, the network or the file raises
        raise InputError(
            f"Cannot build the encoder {encoder.name}: {error}\nIf its weights cannot be downloaded, set "
            "encoder.pretrained to a file (see models/pretrained/), or to false for a random start."
        ) from error
