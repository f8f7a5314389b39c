"""A frame's labels and predictions as layers. Their pictures hold values, which the page paints."""

from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.report.frame import InspectedFrame, Prediction

Layer = dict[str, Any]
FEATURE_STRIDE = 4
"""The finest that features have, so a similarity map loses little at this scale."""


def picture_layers(frame: InspectedFrame) -> Iterator[Layer]:
    """From the first stage to the last. Each has a `kind`, which says how to read its `picture`."""
    if frame.partial:
        bits = sum(plane.view(np.uint8) << number for number, plane in enumerate(frame.partial.allowed))
        yield {"name": "Allowed classes", "kind": "allowed", "picture": _png(np.asarray(bits))}
        yield {"name": "Partial labels", **_certainty(frame.partial.certainty)}
    if frame.similarity is not None:
        centres = slice(FEATURE_STRIDE // 2, None, FEATURE_STRIDE)
        sampled = frame.similarity[:, centres, centres]
        # 0 stands for no prototype, and 1 to 255 for -1 to 1, which the hull prior can exceed.
        levels = (sampled.clip(-1, 1) * 127 + 128.5).astype(np.uint8) * np.isfinite(sampled)
        for name, plane in zip(CLASS_NAMES, levels, strict=True):
            yield {"name": f"Similarity to {name}", "kind": "similarity", "picture": _png(plane)}
    pseudo = {student: _certainty(labels.certainty) for student, labels in frame.pseudo.items()}
    yield from _latest_last("Pseudo labels", pseudo)
    predictions = {model: _prediction(prediction) for model, prediction in frame.predictions.items()}
    yield from _latest_last("Prediction", predictions)


def change_layer(pixels: np.ndarray) -> Layer:
    return {"name": "Change", "kind": "change", "picture": _png(cv2.convertScaleAbs(pixels, alpha=255))}


def _latest_last(name: str, layers: dict[str, Layer]) -> Iterator[Layer]:
    """The latest has the bare name, so that it lies beside the latest of another revision."""
    for number, (origin, layer) in enumerate(layers.items(), 1):
        yield layer | (
            {"name": name, "note": origin} if number == len(layers) else {"name": f"{name}, {origin}"}
        )


def _prediction(prediction: Prediction) -> Layer:
    if isinstance(prediction.stored, Path):
        return {"kind": "classes", "picture": data_address(prediction.stored.read_bytes(), "png")}
    return _certainty(prediction.stored)


def _certainty(planes: np.ndarray) -> Layer:
    return {
        "kind": "certainty",
        "picture": _png(*(cv2.convertScaleAbs(plane, alpha=255) for plane in planes)),
    }


def _png(*planes: np.ndarray) -> str:
    return data_address(cv2.imencode(".png", cv2.merge(planes[::-1]))[1].tobytes(), "png")


def data_address(picture: bytes, kind: str) -> str:
    """A page on disk may read the pixels of such an address, but not those of a file."""
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"
