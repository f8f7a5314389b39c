"""A trained detector: its folder, and running it on whole frames."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from torchvision.ops import batched_nms

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.images import read_image, size_of
from seascaffold.detection.windows import Tiling, cut
from seascaffold.geometry.boxes import box_areas, box_ious, box_overlaps
from seascaffold.geometry.camera import Size
from seascaffold.networks.retinanet import RetinaNet, anchors_for, decode_boxes
from seascaffold.networks.saved import load_model, save_model
from seascaffold.progress import progress
from seascaffold.settings import detector as settings

LEAST_SCORE = 0.03
MOST_CANDIDATES, MOST_BOXES = 2000, 100
MERGE_IOU, VOTE_IOU = 0.4, 0.5
CUT_PIXELS, INSIDE_SHARE = 2, 0.7
CUT_DOUBT, PART_DOUBT = 0.3, 0.5
"""Factors on the score of a box that may be only part of something."""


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
    def load(folder: Path) -> "Detector":
        return load_model(folder, Description, Detector)

    def detect_all(self, images: Mapping[str, Path], threshold: float = LEAST_SCORE) -> dict[str, FrameBoxes]:
        return {
            name: self.detect(read_image(images[name]), threshold) for name in progress(images, "Detecting")
        }

    @torch.inference_mode()
    def detect(self, image: np.ndarray, threshold: float = LEAST_SCORE) -> FrameBoxes:
        """Run on tiles that cover the RGB image, and merge what they find; best first."""
        tiling, frame = self.description.tiling, size_of(image)
        windows = tiling.cover(frame)
        tiles = torch.from_numpy(np.stack([cut(image, window, tiling.size) for window in windows]))
        logits, offsets = (output.cpu() for output in self(tiles.to(self.encoder.mean.device)))

        likely = logits.flatten().topk(min(MOST_CANDIDATES, logits.numel())).indices
        tile, anchor, classes = torch.unravel_index(likely, logits.shape)
        in_tile = decode_boxes(offsets[tile, anchor], self.anchors[anchor]).numpy()
        boxes, doubts = _in_frame(in_tile, windows[tile], tiling.size, frame)
        return _merge(boxes, classes.numpy(), doubts * logits.flatten()[likely].sigmoid().numpy(), threshold)


def _in_frame(
    boxes: np.ndarray, windows: np.ndarray, size: Size, frame: Size
) -> tuple[np.ndarray, np.ndarray]:
    """Boxes in their tiles' pixels -> in the frame's, and a factor on each one's score.

    A box at a tile's inner border, or across half a small tile, is better judged in a larger one.
    """
    limits = np.tile(frame, 2)
    at_border = np.hstack([boxes[:, :2], size - boxes[:, 2:]]) < CUT_PIXELS
    is_cut = (at_border & (windows > 0) & (windows < limits)).any(axis=1)
    is_large = (2 * (boxes[:, 2:] - boxes[:, :2]) > size).any(axis=1) & (box_areas(windows) < min(frame) ** 2)
    moved = boxes * np.tile((windows[:, 2:] - windows[:, :2]) / size, 2) + np.tile(windows[:, :2], 2)
    return moved.clip(0, limits), np.where(is_cut, CUT_DOUBT, 1) * np.where(is_large, PART_DOUBT, 1)


def _merge(boxes: np.ndarray, classes: np.ndarray, scores: np.ndarray, threshold: float) -> FrameBoxes:
    """Non-maximum suppression, in which the boxes that are suppressed vote on the winner's corners."""
    boxes, classes, scores = (
        part[(scores >= threshold) & (box_areas(boxes) > 0)] for part in (boxes, classes, scores)
    )
    best = batched_nms(*map(torch.from_numpy, (boxes, scores, classes)), MERGE_IOU)[:MOST_BOXES].numpy()
    votes = (box_ious(boxes[best], boxes) >= VOTE_IOU) * (classes[best, None] == classes) * scores**2
    boxes, classes, scores = votes @ boxes / votes.sum(axis=1, keepdims=True), classes[best], scores[best]

    in_a_better = np.tril(box_overlaps(boxes, boxes) > INSIDE_SHARE * box_areas(boxes)[:, None], k=-1)
    scores = scores * np.where(in_a_better.any(axis=1), PART_DOUBT, 1)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= threshold)]
    return FrameBoxes(boxes[order], classes[order], scores=scores[order])
