"""A trained detector: its folder, and running it on whole frames."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.images import read_image
from seascaffold.detection.tiled import LEAST_SCORE, detect_in_tiles
from seascaffold.detection.windows import Tiling
from seascaffold.networks.retinanet import RetinaNet, anchors_for, decode_boxes
from seascaffold.networks.saved import load_model, save_model
from seascaffold.progress import progress
from seascaffold.settings import detector as settings


class Description(BaseModel):
    classes: list[str]
    network: settings.RetinaNet
    tiling: Tiling


class Detector(RetinaNet):
    def __init__(self, description: Description) -> None:
        super().__init__(description.network, len(description.classes))
        self.description = description
        self.anchors = anchors_for(description.tiling.size, description.network.anchor_scale)

    def save(self, folder: Path) -> None:
        save_model(folder, self, self.description)

    @staticmethod
    def load(folder: Path) -> Detector:
        return load_model(folder, Description, Detector)

    def detect_all(self, images: Mapping[str, Path], threshold: float = LEAST_SCORE) -> dict[str, FrameBoxes]:
        return {
            name: self.detect(read_image(images[name]), threshold) for name in progress(images, "Detecting")
        }

    @torch.inference_mode()
    def detect(self, image: np.ndarray, threshold: float = LEAST_SCORE) -> FrameBoxes:
        """Run on tiles that cover the RGB image, and merge what they find; best first."""

        def network(tiles: np.ndarray) -> list[np.ndarray]:
            outputs = self.candidates(torch.from_numpy(tiles).to(self.encoder.mean.device))
            return [output.cpu().numpy() for output in outputs]

        return detect_in_tiles(network, self.description.tiling, image, threshold)

    def candidates(self, tiles: Tensor) -> tuple[Tensor, Tensor]:
        """Scores (tiles, anchors, classes), and boxes (tiles, anchors, 4) in fractions of a tile."""
        logits, offsets = self(tiles)
        boxes = decode_boxes(offsets, self.anchors.to(offsets.device))
        return logits.sigmoid(), boxes / boxes.new_tensor(2 * self.description.tiling.size)
