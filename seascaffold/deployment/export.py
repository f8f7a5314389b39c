"""From a model folder to one ONNX file that is shown to agree with it."""

import logging
import warnings
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch

from seascaffold.datasets.images import resize_image
from seascaffold.deployment.model import Card, Network, SegmenterCard
from seascaffold.deployment.onnx_model import load_onnx, metadata_of
from seascaffold.deployment.resizing import OPSET, resizing_graph
from seascaffold.deployment.torch_model import Graph, read_folder
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.inputs import horizon_input

TOLERANCE = 1e-3
"""Of an output's difference from PyTorch's, as a share of that output's largest value."""

_TILTED = Horizon(np.array([0.37, 0.52]), np.zeros(2))

# The exporter and its optimiser narrate every step.
for _name in ("torch.onnx", "onnxscript", "onnx_ir"):
    logging.getLogger(_name).setLevel(logging.ERROR)


def export_model(folder: Path, out: Path) -> float:
    """Write `out` only if it agrees with PyTorch, and return the largest difference."""
    card, graph = read_folder(folder)
    content = _convert(card, graph).SerializeToString()
    difference = disagreement(card, graph.run, load_onnx(content, str(out)).network)
    if not difference <= TOLERANCE:
        raise InputError(
            f"{out} was not written: its output differs from that of {folder} by {difference:.2%}. "
            "Check that the weights are finite, or try another encoder or a newer onnxruntime."
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(f".{out.name}.partial")
    partial.write_bytes(content)
    partial.replace(out)
    return difference


def _convert(card: Card, graph: Graph) -> onnx.ModelProto:
    is_segmenter = isinstance(card, SegmenterCard)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            graph,
            tuple(map(torch.from_numpy, _example(card, card.size, _TILTED))),
            input_names=list(card.inputs),
            output_names=list(card.outputs),
            dynamic_shapes=None if is_segmenter else (({0: "batch"},),),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    network = program.model_proto
    for part in (network.graph, *network.graph.node):
        del part.metadata_props[:]  # stack traces, with this machine's paths

    resizing = resizing_graph(card.size, with_horizons=is_segmenter)
    resizing.ir_version = network.ir_version
    resizing = onnx.compose.add_prefix(resizing, "resizing/", rename_inputs=False)
    network = onnx.compose.add_prefix(network, "network/", rename_outputs=False)
    links = [(f"resizing/resized_{name}", f"network/{name}") for name in card.inputs]
    model = onnx.compose.merge_models(resizing, network, links, name=card.kind, producer_name="seascaffold")
    onnx.helper.set_model_props(model, metadata_of(card))
    return model


def disagreement(card: Card, original: Network, exported: Network) -> float:
    """The largest relative difference: at the working size with no horizon, and at thrice that with one."""
    differences = []
    for scale, horizon in ((1, None), (3, _TILTED)):
        given = _example(card, (scale * card.size[0], scale * card.size[1]), horizon)
        resized = np.stack([resize_image(image, card.size) for image in given[0]])
        expected = original(resized, *_example(card, card.size, horizon)[1:])
        for ours, theirs in zip(expected, exported(*given), strict=True):
            differences.append(np.abs(ours - theirs).max() / np.abs(ours).max(initial=1e-9))
    return float(np.max(differences))


def _example(card: Card, size: Size, horizon: Horizon | None) -> list[np.ndarray]:
    """Inputs with patches of random colour."""
    patches = np.random.default_rng(0).integers(0, 256, (2, 12, 16, 3), np.uint8)
    images = np.stack([cv2.resize(picture, size) for picture in patches])
    return [images[:1], horizon_input(horizon, size)[None]] if isinstance(card, SegmenterCard) else [images]
