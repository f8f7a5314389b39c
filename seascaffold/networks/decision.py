"""From a segmenter's logits to a class for each pixel."""

import math
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.geometry.camera import Size
from seascaffold.settings.segmenter import Predict

LIKELIEST_CLASS = Predict(mirror=False, likely_odds=1, sure_odds=1)
_ODDS_FILE = "odds.json"


def decide_classes(logits: np.ndarray, size: Size, settings: Predict) -> np.ndarray:
    """Logits (3, rows, columns) -> classes (height, width) at `size`.

    An obstacle is a blob of likely pixels with a sure one among them. So a faint shore is followed to its
    end, and as faint a streak of haze is passed over.
    """
    obstacle, water, sky = (cv2.resize(logits[plane], size) for plane in (OBSTACLE, WATER, SKY))
    log_odds = obstacle - np.maximum(water, sky)
    likely = log_odds > math.log(settings.likely_odds)
    count, blobs = cv2.connectedComponents(likely.view(np.uint8))
    blob_of_likely, is_obstacle = blobs[likely], np.zeros(count, bool)
    is_obstacle[blob_of_likely[log_odds[likely] > math.log(settings.sure_odds)]] = True
    classes = WATER + (SKY - WATER) * (sky > water).view(np.uint8)
    classes[likely] = np.where(is_obstacle[blob_of_likely], OBSTACLE, classes[likely])
    return classes


def save_odds(model: Path, settings: Predict) -> None:
    write_json(model / _ODDS_FILE, settings.model_dump())


def load_odds(model: Path) -> Predict:
    """Only a finished segmenter's folder has odds of its own."""
    path = model / _ODDS_FILE
    return Predict.model_validate(read_json(path)) if path.exists() else LIKELIEST_CLASS
