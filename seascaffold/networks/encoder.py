"""Any timm network as a four-level feature pyramid."""

import logging
from pathlib import Path
from typing import Any

import timm
import torch
from torch import Tensor, nn

from seascaffold.errors import InputError
from seascaffold.networks.coco_weights import coco_weights
from seascaffold.settings import training as settings

STRIDES = [4, 8, 16, 32]

# timm warns that the classifier's weights go unused.
logging.getLogger("timm").setLevel(logging.ERROR)


class Encoder(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, encoder: settings.Encoder, **options: Any) -> None:
        """`options` go to timm. With an `output_stride`, the levels beyond it dilate and keep their size."""
        super().__init__()
        if encoder.pretrained == "coco":
            self.body = _create(encoder.model_copy(update={"pretrained": False}), options)
            self.body.load_state_dict(coco_weights(encoder.name))
        else:
            self.body = _create(encoder, options)
        strides = [min(stride, options.get("output_stride", stride)) for stride in STRIDES]
        if self.body.feature_info.reduction() != strides:
            raise InputError(
                f"encoder.name: {encoder.name} has no features at strides {strides}. Try resnet18."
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
        dilation = " If it cannot dilate, set output_stride to 32." if "output_stride" in options else ""
        raise InputError(
            f"Cannot build the encoder {encoder.name}: {error}\nIf its weights cannot be downloaded, set "
            "encoder.pretrained to a file (see models/pretrained/), or to false for a random start."
            + dilation
        ) from error
