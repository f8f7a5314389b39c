"""Augmented crops of labelled frames, as batches for the objectives."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.images import size_of
from seascaffold.geometry.boxes import box_areas
from seascaffold.geometry.horizon import Horizon
from seascaffold.scaffolding.augmentation import add_haze, random_view
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.cutouts import Cutouts
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.scaffolding.pasting import Canvas
from seascaffold.settings.segmenter import Augmentation, Losses, Phase
from seascaffold.training.batches import FRAMES, ON_HOST, Batch, as_batch
from seascaffold.training.colour import jitter_colour

SMALL_BOX_SIDE = 32
HORIZON_STRIP = 4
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
    phase: Phase

    @cached_property
    def _cutouts(self) -> list[Cutouts]:
        return [Cutouts(self.frames, self.labels, self.annotations, large=large) for large in (True, False)]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.labels.names)}

    def load(self, names: list[str], random: np.random.Generator) -> Batch:
        crops = [self._crop(name, own) for name, own in zip(names, random.spawn(len(names)), strict=True)]
        boxes = [np.insert(crop.pop("boxes"), 0, index, axis=1) for index, crop in enumerate(crops)]
        batch = {key: np.stack([crop[key] for crop in crops]) for key in crops[0]}
        batch[ON_HOST + "boxes"] = np.vstack(boxes)
        batch[FRAMES] = np.array([self._numbers[name] for name in names])
        return as_batch(batch)

    def _crop(self, name: str, random: np.random.Generator) -> dict[str, np.ndarray]:
        frame, (certainty, allowed) = self.frames[name], self.labels.as_bytes(name)
        size = size_of(frame.image)
        annotation = self.annotations[name].resized(size)
        view = random_view(size, annotation.boxes, self.augmentation, random)
        image = view.pixels(frame.image, cv2.BORDER_REPLICATE)
        valid = view.pixels((~frame.hull).view(np.uint8)).view(bool)
        horizon = self.horizons.get(name)
        horizon_rows = view.horizon(horizon.rows(size) if horizon else np.full(1, np.nan))
        shown = random.random() >= self.augmentation.horizon_dropout and horizon and not horizon.estimated

        certainty = np.stack([view.pixels(plane) for plane in certainty])
        canvas = Canvas(image, certainty, view.pixels(allowed[OBSTACLE]), valid, view.boxes(annotation.boxes))
        for cutouts in self._cutouts * self.augmentation.paste:
            if cutout := cutouts.draw(random):
                canvas.paste(cutout, random)
        image, certainty, boxes = canvas.image, canvas.certainty, canvas.boxes
        if horizon and random.random() < self.augmentation.haze:
            image = add_haze(image, horizon_rows, random)
        edges = [view.points(edge) for edge in annotation.water_edges]
        clear = valid & ~cv2.dilate(canvas.possible, LEEWAY).view(bool)
        open_horizon = clear & (abs(np.arange(view.size[1])[:, None] - horizon_rows) < HORIZON_STRIP)
        visible = boxes.clip(0, np.tile(view.size, 2))
        coarse = (view.size[0] // self.losses.pairwise_stride, view.size[1] // self.losses.pairwise_stride)
        colours = cv2.resize(image, coarse, interpolation=cv2.INTER_AREA) / np.float32(255)
        return {
            "image": jitter_colour(image, self.augmentation.colour, random),
            "horizon": horizon_rows if shown else np.full_like(horizon_rows, np.nan),
            "certainty": certainty,
            "clear": clear,
            "weight": pixel_weights(edges, open_horizon, boxes, self.phase),
            "valid": valid,
            "boxes": pixel_boxes(visible[box_areas(visible) >= LEAST_VISIBLE_SHARE * box_areas(boxes)]),
            "lab": cv2.cvtColor(colours, cv2.COLOR_RGB2Lab).transpose(2, 0, 1),
            "lab_valid": cv2.resize(valid * np.float32(1), coarse, interpolation=cv2.INTER_AREA) > 0.999,
        }


def pixel_weights(
    edges: list[np.ndarray], open_horizon: np.ndarray, boxes: np.ndarray, phase: Phase
) -> np.ndarray:
    """1, and more where a few pixels matter: on a water edge, and in a box under SMALL_BOX_SIDE.

    The `open_horizon` (height, width) weighs as much as an edge, or a shore would be the safe guess in haze.
    """
    weights = np.where(open_horizon, np.float32(phase.edge_weight), np.float32(1))
    # The strip lies mostly above the edge, where a hazy shore is only a few pixels high.
    strips = [np.round(edge - [0, 2]).astype(np.int32) for edge in edges]
    cv2.polylines(weights, strips, isClosed=False, color=phase.edge_weight, thickness=5)
    for (x0, y0, x1, y1), area in zip(pixel_boxes(boxes).clip(0), box_areas(boxes), strict=True):
        inside = weights[y0:y1, x0:x1]
        np.maximum(inside, min(SMALL_BOX_SIDE / area**0.5, phase.small_box_weight), out=inside)
    return weights
