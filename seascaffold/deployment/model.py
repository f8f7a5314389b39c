"""A trained model of either kind, whatever runs its network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from pydantic import BaseModel

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.datasets.images import size_of
from seascaffold.detection.tiled import detect_in_tiles
from seascaffold.detection.windows import Tiling
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.decision import decide_classes
from seascaffold.networks.inputs import segmenter_inputs
from seascaffold.settings.segmenter import Predict

Network = Callable[..., Sequence[np.ndarray]]
"""From a card's inputs to its outputs, each in their order."""

_IMAGES = "uint8 (batch, height, width, 3): RGB, of any height and width"


class SegmenterCard(BaseModel):
    """All that is needed to run a segmenter, beside its network."""

    inputs: ClassVar = {
        "images": _IMAGES,
        "horizons": "float32 (batch, width): the horizon's y in each pixel column; all NaN if unknown",
    }
    outputs: ClassVar = {"logits": "float32 (batch, classes, rows, columns): stretch it over the image"}

    kind: Literal["segmenter"] = "segmenter"
    classes: tuple[str, ...] = CLASS_NAMES
    size: Size
    odds: Predict

    def segment(self, network: Network, image: np.ndarray, horizon: Horizon | None) -> np.ndarray:
        (logits,) = network(*segmenter_inputs(image, horizon, self.size))
        return decide_classes(logits[0], size_of(image), self.odds)


class DetectorCard(BaseModel):
    """All that is needed to run a detector, beside its network."""

    inputs: ClassVar = {"images": _IMAGES}
    outputs: ClassVar = {
        "scores": "float32 (batch, candidates, classes): from 0 to 1",
        "boxes": "float32 (batch, candidates, 4): x0, y0, x1, y1 in fractions of the image",
    }

    kind: Literal["detector"] = "detector"
    classes: tuple[str, ...]
    tiling: Tiling

    @property
    def size(self) -> Size:
        return self.tiling.size

    def detect(self, network: Network, image: np.ndarray, threshold: float) -> FrameBoxes:
        return detect_in_tiles(network, self.tiling, image, threshold)


Card = SegmenterCard | DetectorCard


@dataclass(frozen=True)
class Model:
    card: Card
    network: Network
