"""The scores of LaRS's semantic segmentation track."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from seascaffold.datasets.classes import OBSTACLE, WATER
from seascaffold.datasets.images import read_image, read_mask, size_of
from seascaffold.datasets.lars import STATIC_OBSTACLE, LarsFrame
from seascaffold.datasets.truth import PixelBox
from seascaffold.errors import InputError
from seascaffold.evaluation.breakdown import by_size
from seascaffold.evaluation.iou import iou_rates, pixel_counts
from seascaffold.evaluation.masks import crop, find_blobs
from seascaffold.evaluation.predictions import measure_predictions, read_prediction
from seascaffold.evaluation.rates import KINDS, Columns, Metrics, detection_rates, rounded, share, summed

MIN_COVERAGE = 0.7
# In pixels, by squares: around an obstacle, on each side of the water edge, and inside the water.
OBSTACLE_MARGIN, EDGE_MARGIN, WATER_MARGIN = 3, 5, 10


def evaluate_lars(frames: Mapping[str, LarsFrame], predictions: Path) -> Metrics:
    """The metrics in `total` and `by_size`, and the counts of each of the `frames`."""
    measured = measure_predictions(frames, predictions, _measure)
    counts = {name: of_frame for name, (of_frame, _) in measured.items()}
    sums = summed(counts.values())
    return {
        "total": {kind: int(sums[kind]) for kind in KINDS} | rounded(lars_rates(sums)),
        "by_size": by_size([finding for _, findings in measured.values() for finding in findings]),
        "frames": counts,
    }


def lars_rates(sums: Columns) -> Columns:
    rates = detection_rates(sums) | iou_rates(sums)
    rates["water_edge_accuracy"] = 1 - share(sums["edge_misses"], sums["edge_hits"])
    return rates | {"q": rates.get("miou", 0) * rates["f1"]}


def _measure(frame: LarsFrame, path: Path) -> tuple[Metrics, list[Metrics]]:
    true, panoptic = read_mask(frame.semantic_mask), read_image(frame.panoptic_mask)
    if size_of(panoptic) != size_of(true):
        raise InputError(f"{frame.panoptic_mask} is not the size of {frame.semantic_mask}. Restore both.")
    # Pillow's nearest neighbour, as in the official evaluator: OpenCV's two pick other pixels.
    predicted = np.asarray(
        Image.fromarray(read_prediction(path)).resize(size_of(true), Image.Resampling.NEAREST)
    )
    detected, water, static = predicted == OBSTACLE, true == WATER, panoptic[..., 0] == STATIC_OBSTACLE

    boxes, near_obstacles = _match(frame.obstacles, panoptic, detected & ~static)
    boxes["fp"] = find_blobs(detected & ~_grow(~water, WATER_MARGIN)).boxes.tolist()
    edge = _grow(static, EDGE_MARGIN) & _grow(water, EDGE_MARGIN) & (static | water) & ~near_obstacles
    right = true[edge] == predicted[edge]

    counts = {kind: len(boxes[kind]) for kind in KINDS}
    counts |= {"edge_hits": int(right.sum()), "edge_misses": int((~right).sum())}
    findings = [{"kind": kind, "box": box, "count": 1} for kind in KINDS for box in boxes[kind]]
    return counts | pixel_counts(true, predicted, frame.semantic_mask), findings


def _match(
    colours: list[tuple[int, ...]], panoptic: np.ndarray, detected: np.ndarray
) -> tuple[dict[str, list[PixelBox]], np.ndarray]:
    """The boxes of the found and the missed obstacles, and the pixels on or near any of them."""
    boxes: dict[str, list[PixelBox]] = {"tp": [], "fn": []}
    near_any = np.zeros_like(detected)
    for colour in map(np.array, colours):
        pixels = cv2.inRange(panoptic, colour, colour)
        x, y, width, height = cv2.boundingRect(pixels)
        left, top = max(x - OBSTACLE_MARGIN, 0), max(y - OBSTACLE_MARGIN, 0)
        window = left, top, x + width + OBSTACLE_MARGIN, y + height + OBSTACLE_MARGIN
        obstacle = crop(pixels, window) > 0
        near = _grow(obstacle, OBSTACLE_MARGIN)
        crop(near_any, window)[near] = True
        found = np.count_nonzero(crop(detected, window) & near) > MIN_COVERAGE * np.count_nonzero(obstacle)
        boxes["tp" if found else "fn"].append((x, y, x + width, y + height))
    return boxes, near_any


def _grow(mask: np.ndarray, margin: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * margin + 1,) * 2, np.uint8)).view(bool)
