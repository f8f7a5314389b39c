"""From a segmenter's logits to a class for each pixel."""

import math

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.datasets.images import size_of
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.inference import run_segmenter
from seascaffold.networks.segmenter import Segmenter
from seascaffold.settings.segmenter import Predict


def decide_classes(logits: np.ndarray, size: Size, settings: Predict) -> np.ndarray:
    """Logits (3, rows, columns) -> classes (height, width) at `size`.

    An obstacle is a blob of likely pixels with a sure one among them. So a faint shore is followed to its
    end, and as faint a streak of haze is passed over.
    """
    obstacle, water, sky = (cv2.resize(logits[plane], size) for plane in (OBSTACLE, WATER, SKY))
    log_odds = obstacle - np.maximum(water, sky)
    likely = log_odds > math.log(settings.likely_odds)
    count, blobs = cv2.connectedComponents(likely.view(np.uint8))
    is_obstacle = np.zeros(count, bool)
    is_obstacle[blobs[likely & (log_odds > math.log(settings.sure_odds))]] = True
    classes = np.where(sky > water, np.uint8(SKY), np.uint8(WATER))
    classes[is_obstacle[blobs]] = OBSTACLE
    return classes


def segment(model: Segmenter, image: np.ndarray, horizon: Horizon | None, settings: Predict) -> np.ndarray:
    """The class of each pixel (height, width), at the image's own size."""
    logits = run_segmenter(model, image, horizon).logits[0].cpu().numpy()
    return decide_classes(logits, size_of(image), settings)
