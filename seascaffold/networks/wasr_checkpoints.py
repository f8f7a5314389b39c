"""Checkpoints that the WaSR authors' code saved (github.com/lojzezust/WaSR and /SLR), as segmenters."""

import re
from pathlib import Path
from zipfile import is_zipfile

import torch
from torch import Tensor, serialization

from seascaffold.errors import InputError
from seascaffold.networks.segmenter import Segmenter
from seascaffold.settings.network import Network
from seascaffold.settings.training import Encoder

SIZE = 512, 384
"""MaSTr1325's, on which they train."""

OUR_NAMES = {
    r"^backbone\.": "encoder.body.",
    r"^decoder\.(?=\d)": "decoder.layers.",
    r"\.arm1\.": ".deep_attention.",
    r"\.aspp1\.convs\.(\d)\.0\.": r".context.\1.",
    r"\.ffm1\.": ".deep_fusion.",
    r"\.arm2\.0\.": ".middle_attention.",
    r"\.arm2\.1\.": ".widen.",
    r"\.ffm\.": ".fusion.",
    r"\.aspp\.convs\.(\d)\.0\.": r".head.\1.",
    r"(attention|fusion)\.conv1\.": r"\1.convolution.",
    r"(attention|fusion)\.bn1\.": r"\1.norm.",
    r"fusion\.conv2\.": "fusion.gate.0.",
    r"fusion\.conv3\.": "fusion.gate.1.",
}


def load_wasr_checkpoint(path: Path) -> Segmenter:
    weights = {_our_name(name): tensor for name, tensor in _read(path).items()}
    model = Segmenter(_network_of(weights), SIZE)
    weights |= {f"encoder.{name}": buffer for name, buffer in model.encoder.named_buffers(recurse=False)}
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise InputError(
            f"{path} is not WaSR or DeepLabV3 on ResNet-101 or -50, with three classes. Give a checkpoint "
            f"of lojzezust/WaSR or lojzezust/SLR. {' '.join(str(error).split())[:300]}"
        ) from None
    return model.eval()


class _Inert:
    """Stands in for each class or function that a checkpoint names, such as Lightning's callbacks."""

    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, _: object) -> None: ...


def _read(path: Path) -> dict[str, Tensor]:
    with path.open("rb") as file:
        try:
            # Only torch's zip format lists its names.
            names = serialization.get_unsafe_globals_in_checkpoint(path) if is_zipfile(path) else []
            with serialization.safe_globals([(_Inert, name) for name in names]):
                saved = torch.load(file, map_location="cpu", weights_only=True)
            # A checkpoint from the middle of a training has the weights under "model".
            return {str(name): tensor for name, tensor in saved.get("model", saved).items()}
        except Exception:  # an unpickler raises anything on other bytes
            raise InputError(
                f"{path} is damaged, or is not a checkpoint that can be read without running code from it. "
                "Download it again, or give a file of torch.save(model.state_dict())."
            ) from None


def _our_name(name: str) -> str:
    for theirs, ours in OUR_NAMES.items():
        name = re.sub(theirs, ours, name)
    return name


def _network_of(weights: dict[str, Tensor]) -> Network:
    depth = 101 if "encoder.body.layer3.22.conv1.weight" in weights else 50
    deeplab = "decoder.layers.1.weight" in weights
    return Network(
        encoder=Encoder(name=f"resnet{depth}", pretrained=False),
        output_stride=8,
        decoder="deeplabv3" if deeplab else "wasr",
        channels=256 if deeplab else 1024,
        use_horizon="decoder.context.0.weight" in weights,
    )
