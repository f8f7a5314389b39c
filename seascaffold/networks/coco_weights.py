"""The ResNets of torchvision's DeepLabV3 models, which were trained to segment COCO."""

from pathlib import Path

import torch
from torch import Tensor
from torchvision.models.segmentation import DeepLabV3_ResNet50_Weights, DeepLabV3_ResNet101_Weights

from seascaffold.errors import InputError

SOURCES = {
    "resnet101": DeepLabV3_ResNet101_Weights.COCO_WITH_VOC_LABELS_V1,
    "resnet50": DeepLabV3_ResNet50_Weights.COCO_WITH_VOC_LABELS_V1,
}


def coco_weights(name: str) -> dict[str, Tensor]:
    """The state of the timm encoder `name`, whose layers have torchvision's names."""
    if name not in SOURCES:
        raise InputError(f"encoder.pretrained: coco needs encoder.name {' or '.join(SOURCES)}, not {name}.")
    source = SOURCES[name]
    try:
        weights = source.get_state_dict(check_hash=True, weights_only=True)
    except Exception as error:  # torch passes on whatever the network or the file raises
        raise InputError(
            f"Cannot get the COCO weights of {name}: {error}\nFetch {source.url} elsewhere and put it in "
            f"{Path(torch.hub.get_dir(), 'checkpoints')}, or set encoder.pretrained to false for a random "
            "start."
        ) from error
    prefix = "backbone."
    return {key.removeprefix(prefix): tensor for key, tensor in weights.items() if key.startswith(prefix)}
