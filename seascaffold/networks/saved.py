"""A model as a folder: model.json describes it, and weights.safetensors holds numbers and no code."""

import json
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from seascaffold.errors import InputError

FORMAT = 1


def save_model(folder: Path, model: nn.Module, description: BaseModel) -> None:
    described = {"format": FORMAT} | description.model_dump()
    weights = {name: tensor.cpu().contiguous() for name, tensor in model.state_dict().items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.json").write_text(json.dumps(described, indent=2) + "\n")
    (folder / "weights.safetensors").write_bytes(save(weights))


def load_model[Description: BaseModel, Model: nn.Module](
    folder: Path, schema: type[Description], build: Callable[[Description], Model]
) -> Model:
    try:
        described = json.loads((folder / "model.json").read_bytes())
        if described["format"] != FORMAT:
            raise InputError(f"{folder} has model format {described['format']}. Upgrade seascaffold.")
        described["network"]["encoder"]["pretrained"] = False  # the folder has every weight
        model = build(schema.model_validate(described))
        model.load_state_dict(load_file(folder / "weights.safetensors"))
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise InputError(f"{folder} is not a whole model ({error}). Run `dvc repro` or `dvc pull`.") from None
    return model.eval()
