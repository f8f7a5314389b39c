"""All that the pipeline has stored about one frame. What no stage has made yet is None or empty."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.classes import CLASS_NAMES
from seascaffold.evaluation.predictions import read_prediction
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.scaffolding.labels import Labels


@dataclass(frozen=True, eq=False)
class Prediction:
    """A teacher's probabilities for a training frame, or the picture of classes for any other."""

    stored: np.ndarray | Path

    @cached_property
    def probabilities(self) -> np.ndarray:
        """(3, rows, columns) across the whole frame. Those of a picture are 0 or 1."""
        if isinstance(self.stored, np.ndarray):
            return self.stored
        classes = np.arange(len(CLASS_NAMES), dtype=np.uint8)[:, None, None]
        return (read_prediction(self.stored) == classes).view(np.uint8)


class Mark(NamedTuple):
    """A place worth a look."""

    text: str
    box: list[float]


class WeightedCrop(NamedTuple):
    """A crop of a `box` has the mean weight of all that showed the box, and any other that of its frame."""

    window: tuple[int, int, int, int]
    box: int | None
    weight: float | None


@dataclass(frozen=True, eq=False)
class DetectorFrame:
    """`weight` is the mean of the frame's crops, where 1 is usual. `suspects` come worst first."""

    class_names: list[str]
    labels: FrameBoxes
    crops: list[WeightedCrop] = field(default_factory=list)
    weight: float | None = None
    suspects: list[tuple[float, Mark]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class InspectedFrame:
    """Geometry is in pixels of the frame's own `size`, and arrays cover the frame at sizes of their own.

    `pseudo` holds each round's labels and `predictions` each model's, the latest last. `similarity`
    (3, height, width) is the last round's with the hull prior, and -inf where a class has no prototype.
    """

    name: str
    split: Literal["train", "val", "benchmark"]
    size: Size
    source: Path
    jpeg: bytes = field(repr=False)
    hull: np.ndarray | None = None
    annotation: Annotation | None = None
    horizon: Horizon | None = None
    partial: Labels | None = None
    similarity: np.ndarray | None = None
    pseudo: dict[str, Labels] = field(default_factory=dict)
    predictions: dict[str, Prediction] = field(default_factory=dict)
    detector: DetectorFrame | None = None
    score: dict[str, Any] | None = None

    @cached_property
    def image(self) -> np.ndarray:
        """RGB (height, width, 3): at the working size, or for the benchmark at its own."""
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB))

    @property
    def labels(self) -> Labels | None:
        """The last round's pseudo labels."""
        return next(reversed(self.pseudo.values()), None)

    @property
    def prediction(self) -> Prediction | None:
        """The latest model's."""
        return next(reversed(self.predictions.values()), None)
