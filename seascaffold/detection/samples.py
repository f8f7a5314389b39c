"""Augmented crops with their targets, as batches."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.images import read_image
from seascaffold.datasets.index import FrameInfo
from seascaffold.detection.crops import Crop, Crops
from seascaffold.detection.slots import Slots, Verdict
from seascaffold.detection.targets import crop_boxes, match_anchors
from seascaffold.detection.windows import cut, square_side, squares
from seascaffold.geometry.camera import Size
from seascaffold.settings.detector import DetectorTraining
from seascaffold.training.batches import FRAMES, Batch, as_batch
from seascaffold.training.colour import jitter_colour

DECODED_BYTES = 800_000_000
CHECKED = "checked "
"""Before the keys of a batch's crops from the reweight set."""


@dataclass(frozen=True)
class CropSamples:
    crops: Crops
    labels: Mapping[str, FrameBoxes]
    index: Mapping[str, FrameInfo]
    anchors: np.ndarray
    settings: DetectorTraining

    @property
    def items(self) -> list[Crop | None]:
        """An epoch. None stands for a background crop, drawn anew each time."""
        return [*self.crops.certain, *[None] * self.crops.draws]

    @cached_property
    def slots(self) -> Slots:
        return Slots(self.labels)

    @cached_property
    def _checked(self) -> tuple[list[Crop], list[Crop]]:
        """The reweight set's crops of boxes, and of background."""
        certain, background = (
            [crop for crop in crops if self.labels[crop.frame].checked]
            for crops in (self.crops.certain, self.crops.background)
        )
        return certain, background

    @cached_property
    def _read(self) -> Callable[[Path], np.ndarray]:
        """Decoding a large frame takes far longer than cutting a crop from it."""
        largest = max(3 * math.prod(self.index[name].size) for name in self.labels)
        worker = torch.utils.data.get_worker_info()
        return lru_cache(DECODED_BYTES // largest // (worker.num_workers if worker else 1))(read_image)

    def load(self, items: Sequence[Crop | None], random: np.random.Generator) -> Batch:
        return as_batch(self._arrays(items, random.spawn(len(items))))

    def load_with_checked(self, items: Sequence[Crop | None], random: np.random.Generator) -> Batch:
        """With as many more crops from the reweight set, mixed as in an epoch."""
        (certain, background), randoms = self._checked, random.spawn(len(items))
        share = self.crops.draws / (self.crops.draws + len(self.crops.certain))
        checked = [_any_of(background if own.random() < share else certain, own) for own in randoms]
        brought = {CHECKED + key: value for key, value in self._arrays(checked, randoms).items()}
        return as_batch(self._arrays(items, randoms) | brought)

    def load_by_trust(
        self, verdict: Verdict, items: Sequence[Crop | None], random: np.random.Generator
    ) -> Batch:
        """A box gives way to another as often as it is distrusted: a crop of low weight is wasted time."""
        (classes, trust), randoms = map(np.asarray, verdict), random.spawn(len(items))

        def trusted(crop: Crop | None, own: np.random.Generator) -> Crop | None:
            while crop and crop.box is not None:
                share = trust[self.slots.of(crop.frame, crop.box)]
                # Full trust draws no number, so that training is then exactly the plain one.
                if share == 1 or own.random() < share:
                    break
                crop = _any_of(self.crops.certain, own)
            return crop

        batch = self._arrays(list(map(trusted, items, randoms, strict=True)), randoms)
        positive = tuple(batch["positives"].T)
        batch["targets"][positive] = classes[batch["slots"][positive]]
        return as_batch(batch | {"trust": trust[batch["slots"]].min(axis=1).astype(np.float32)})

    def _arrays(
        self, items: Sequence[Crop | None], randoms: list[np.random.Generator]
    ) -> dict[str, np.ndarray]:
        drawn = [
            self._crop(item or _any_of(self.crops.background, own), own)
            for item, own in zip(items, randoms, strict=True)
        ]
        batch = {key: np.stack([crop[key] for crop in drawn]) for key in drawn[0]}
        # Listed here, since a GPU would make the host wait for their number.
        return batch | {"positives": np.argwhere(batch["targets"] >= 0)}

    def _crop(self, crop: Crop, random: np.random.Generator) -> dict[str, np.ndarray]:
        frame, info, tiling = self.labels[crop.frame], self.index[crop.frame], self.crops.tiling
        window, shrunk = np.array(crop.window), False
        if not tiling.whole_frames:
            shrunk = window[2] - window[0] > square_side(info.size, tiling.side)
            box = None if crop.box is None else frame.boxes[crop.box]
            window = jitter_window(window, box, info.size, self.settings.zoom, random)
        image = cut(self._read(info.image), window, tiling.size)
        shown, boxes, classes = crop_boxes(frame.boxes, frame.classes, window, tiling.size, shrunk)
        if random.random() < 0.5:
            image = cv2.flip(image, 1)
            boxes[:, [0, 2]] = tiling.size[0] - boxes[:, [2, 0]]
        targets, owners = match_anchors(boxes, classes, self.anchors)
        return {
            "image": jitter_colour(image, self.settings.colour, random),
            FRAMES: self.slots.frame[self.slots.first[crop.frame]],
            "targets": targets,
            "boxes": np.vstack([boxes, np.zeros(4)], dtype=np.float32)[owners],
            "slots": self.slots.of(crop.frame, np.append(shown, -1)[owners]),
        }


def checked_part(batch: Batch) -> Batch:
    return {key.removeprefix(CHECKED): batch[key] for key in batch if key.startswith(CHECKED)}


def _any_of(crops: Sequence[Crop], random: np.random.Generator) -> Crop:
    return crops[int(random.integers(len(crops)))]


def jitter_window(
    square: np.ndarray, box: np.ndarray | None, frame: Size, zoom: float, random: np.random.Generator
) -> np.ndarray:
    """A square near this one, of about its size, that still holds the whole `box`."""
    side = round((square[2] - square[0]) * zoom ** random.uniform(-1, 1))
    if box is None:
        centre, play = (square[:2] + square[2:]) / 2, np.full(2, side / 4)
    else:
        side = max(side, int((box[2:] - box[:2]).max()) + 2)
        centre, play = (box[:2] + box[2:]) / 2, (side - (box[2:] - box[:2]) - 1) / 2
    return squares((centre + play * random.uniform(-1, 1, 2))[None], side, frame)[0]
