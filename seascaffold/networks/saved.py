"""A model as a folder: model.json describes it, and weights.safetensors holds numbers and no code."""

import json
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.errors import InputError
from seascaffold.networks.segmenter import Segmenter
from seascaffold.settings.segmenter import Network

FORMAT = 1


def save_segmenter(model: Segmenter, folder: Path) -> None:
    network = model.settings.model_dump()
    network["encoder"]["pretrained"] = False  # loading needs no download
    description = {"format": FORMAT, "classes": CLASS_NAMES, "size": model.size, "network": network}
    weights = {name: tensor.cpu().contiguous() for name, tensor in model.state_dict().items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")
    (folder / "weights.safetensors").write_bytes(save(weights))


def load_segmenter(folder: Path) -> Segmenter:
    try:
        description = json.loads((folder / "model.json").read_bytes())
        if description["format"] != FORMAT:
            raise InputError(f"{folder} has model format {description['format']}. Upgrade seascaffold.")
        model = Segmenter(Network.model_validate(description["network"]), tuple(description["size"]))
        model.load_state_dict(load_file(folder / "weights.safetensors"))
    except (OSError, ValueError, KeyError, RuntimeError, ValidationError, SafetensorError) as error:
        raise InputError(f"{folder} is not a whole model ({error}). Run `dvc repro` or `dvc pull`.") from None
    return model.eval()
