"""RetinaNet (Lin and others, 2017), from stride 4, since a distant boat is a few pixels across."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torchvision.ops import Conv2dNormActivation, FeaturePyramidNetwork

from seascaffold.geometry.camera import Size
from seascaffold.networks.encoder import STRIDES, Encoder
from seascaffold.settings import detector as settings

ASPECT = 1.3
"""Width over height of a cell's one anchor. With three, a short training cannot tell which one to use."""
PRIOR = 0.01
LEAST_CHANNELS = 8
"""With fewer, the gradient of a strided 1x1 convolution crashes torch 2.16 on an AVX2 CPU."""


class Detections(NamedTuple):
    """Logits (batch, anchors, classes), and each box's offsets from its anchor (batch, anchors, 4)."""

    logits: Tensor
    offsets: Tensor


class RetinaNet(nn.Module):
    def __init__(self, network: settings.RetinaNet, classes: int) -> None:
        super().__init__()
        self.class_count = classes
        self.encoder = Encoder(network.encoder, **_encoder_options(network.width))
        self.pyramid = FeaturePyramidNetwork(
            self.encoder.channels, network.channels, norm_layer=nn.BatchNorm2d
        )
        self.classify = _head(network, classes, bias=math.log(PRIOR / (1 - PRIOR)))
        self.regress = _head(network, 4, bias=0)

    def forward(self, images: Tensor) -> Detections:
        """From RGB bytes (batch, height, width, 3)."""
        levels = self.pyramid(dict(enumerate(self.encoder(images)))).values()

        def per_anchor(head: nn.Module) -> Tensor:
            cells = torch.cat([head(level).flatten(2).transpose(1, 2) for level in levels], dim=1)
            return cells.to(torch.promote_types(cells.dtype, torch.float32))

        return Detections(per_anchor(self.classify), per_anchor(self.regress))


def _encoder_options(width: float) -> dict[str, Any]:
    stem, *channels = (max(LEAST_CHANNELS, round(width * full)) for full in (32, 64, 128, 256, 512))
    # timm narrows only the stem of three 3x3 convolutions.
    return {} if width == 1 else {"channels": tuple(channels), "stem_type": "deep", "stem_width": stem}


def _head(network: settings.RetinaNet, outputs: int, bias: float) -> nn.Sequential:
    width = network.channels
    tower = [Conv2dNormActivation(width, width, norm_layer=None) for _ in range(network.head_depth)]
    for convolution, _ in tower:
        nn.init.kaiming_normal_(convolution.weight)
    last = nn.Conv2d(width, outputs, 3, padding=1)
    last.weight.data.normal_(std=0.01)
    last.bias = nn.Parameter(torch.full((last.out_channels,), float(bias)))
    return nn.Sequential(*tower, last)


def anchors_for(size: Size, scale: float) -> Tensor:
    """Centre x, y, width and height (anchors, 4), in the order of the network's output."""
    levels = []
    for stride in STRIDES:
        x, y = (torch.arange(stride / 2, extent, stride) for extent in size)
        centres = torch.cartesian_prod(y, x).flip(1)
        shape = scale * stride * ASPECT ** torch.tensor([0.5, -0.5])
        levels.append(torch.cat(torch.broadcast_tensors(centres, shape), dim=1))
    return torch.cat(levels)


def decode_boxes(offsets: Tensor, anchors: Tensor) -> Tensor:
    """Offsets and their anchors (..., 4) -> boxes (..., 4)."""
    centres = anchors[..., :2] + offsets[..., :2] * anchors[..., 2:]
    reach = anchors[..., 2:] * offsets[..., 2:].clamp(max=4).exp() / 2
    return torch.cat([centres - reach, centres + reach], dim=-1)
