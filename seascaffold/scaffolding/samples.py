"""Augmented crops of labelled frames, as batches for the objectives."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
import torch

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.images import size_of
from seascaffold.geometry.boxes import box_areas
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.segmenter import horizon_input
from seascaffold.scaffolding.augmentation import random_view
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.settings.segmenter import Augmentation, Losses
from seascaffold.training.batches import Batch
from seascaffold.training.colour import jitter_colour

SMALL_BOX_SIDE = 32
LEEWAY = np.ones((9, 9), np.uint8)
"""An obstacle that spills this far over its box or edge is no false alarm."""
LEAST_VISIBLE_SHARE = 0.7
"""The obstacle need not span what is left of a box that the crop cuts more."""


@dataclass(frozen=True)
class Samples:
    frames: Frames
    labels: LabelFile
    annotations: Mapping[str, Annotation]
    horizons: Mapping[str, Horizon]
    augmentation: Augmentation
    losses: Losses

    def load(self, names: list[str], random: np.random.Generator) -> Batch:
        crops = [self._crop(name, random) for name in names]
        boxes = [np.insert(crop.pop("boxes"), 0, index, axis=1) for index, crop in enumerate(crops)]
        batch = {key: np.stack([crop[key] for crop in crops]) for key in crops[0]} | {
            "boxes": np.vstack(boxes)
        }
        return {key: torch.from_numpy(array) for key, array in batch.items()}

    def _crop(self, name: str, random: np.random.Generator) -> dict[str, np.ndarray]:
        frame, labels = self.frames[name], self.labels[name]
        size = size_of(frame.image)
        boxes = self.annotations[name].resized(size).boxes
        view = random_view(size, boxes, self.augmentation, random)
        image = view.pixels(frame.image, cv2.BORDER_REPLICATE)
        valid = view.pixels((~frame.hull).view(np.uint8)).view(bool)
        horizon = self.horizons.get(name) if random.random() >= self.augmentation.horizon_dropout else None

        boxes = view.boxes(boxes)
        visible = boxes.clip(0, np.tile(view.size, 2))
        coarse = (view.size[0] // self.losses.pairwise_stride, view.size[1] // self.losses.pairwise_stride)
        colours = cv2.resize(image, coarse, interpolation=cv2.INTER_AREA) / np.float32(255)
        return {
            "image": jitter_colour(image, self.augmentation.colour, random),
            "horizon": view.horizon(horizon.rows(size)) if horizon else horizon_input(None, view.size),
            "certainty": np.stack([view.pixels(plane) for plane in labels.certainty]),
            "clear": valid & ~cv2.dilate(view.pixels(labels.allowed[OBSTACLE].view(np.uint8)), LEEWAY).view(bool),
            "weight": box_weights(boxes, valid.shape, self.losses.small_box_weight),
            "valid": valid,
            "boxes": pixel_boxes(visible[box_areas(visible) >= LEAST_VISIBLE_SHARE * box_areas(boxes)]),
            "lab": cv2.cvtColor(colours, cv2.COLOR_RGB2Lab).transpose(2, 0, 1),
            "lab_valid": cv2.resize(valid * np.float32(1), coarse, interpolation=cv2.INTER_AREA) > 0.999,
        }


def box_weights(boxes: np.ndarray, shape: tuple[int, ...], most: float) -> np.ndarray:
    """Pixel weights of 1, and more in a box the shorter its side is than SMALL_BOX_SIDE."""
    weights = np.ones(shape, np.float32)
    for (x0, y0, x1, y1), area in zip(pixel_boxes(boxes).clip(0), box_areas(boxes), strict=True):
        weights[y0:y1, x0:x1] = np.maximum(weights[y0:y1, x0:x1], min(SMALL_BOX_SIDE / area**0.5, most))
    return weights
