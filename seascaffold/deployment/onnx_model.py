"""A model in an ONNX file, whose metadata holds its card: one JSON value under each key."""

import json
from collections.abc import Sequence

import numpy as np
import onnxruntime
from pydantic import TypeAdapter

from seascaffold.deployment.model import Card, Model
from seascaffold.errors import InputError

FORMAT = 1
MAX_BYTES = 2**31
_PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


def metadata_of(card: Card) -> dict[str, str]:
    described = {"format": FORMAT, "inputs": card.inputs, "outputs": card.outputs, "size": card.size}
    return {key: json.dumps(value) for key, value in (described | card.model_dump()).items()}


def load_onnx(content: bytes, name: str, threads: int | None = None) -> Model:
    """From bytes, so that the graph can name no other file to read."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    # Between frames, spinning threads would take the cores from decoding and from the boat's other programs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers = [provider for provider in _PROVIDERS if provider in onnxruntime.get_available_providers()]
    try:
        session = onnxruntime.InferenceSession(content, options, providers, enable_fallback=False)
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        raise InputError(f"{name} is not a whole ONNX model ({error}). Export or copy it again.") from None
    card = _card(session.get_modelmeta().custom_metadata_map, name)

    def network(*inputs: np.ndarray) -> Sequence[np.ndarray]:
        return session.run(list(card.outputs), dict(zip(card.inputs, inputs, strict=True)))

    return Model(card, network)


def _card(metadata: dict[str, str], name: str) -> Card:
    keys = metadata.keys() & {"format", "kind", "classes", "size", "odds", "tiling"}
    try:
        described = {key: json.loads(metadata[key]) for key in keys}
        if described["format"] != FORMAT:
            raise InputError(f"{name} has model format {described['format']}. Upgrade seascaffold.")
        return TypeAdapter(Card).validate_python(described)
    except KeyError, ValueError:
        raise InputError(f"{name} lacks seascaffold's metadata. Make it with `seascaffold export`.") from None
