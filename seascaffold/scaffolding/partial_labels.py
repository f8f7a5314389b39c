"""Section 3.1.1: labels for the pixels that the constraints settle."""

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE
from seascaffold.geometry.camera import Size
from seascaffold.scaffolding.constraints import Regions, allowed_classes
from seascaffold.scaffolding.labels import Labels
from seascaffold.settings.segmenter import PartialLabels

PAPER_PIXELS = 512 * 384


def partial_labels(
    regions: Regions, annotation: Annotation, hull: np.ndarray, settings: PartialLabels
) -> Labels:
    allowed = allowed_classes(regions) & ~hull
    choices = allowed.sum(axis=0, dtype=np.uint8)
    certainty = (allowed & (choices == 1)).astype(np.float32)

    size = hull.shape[1], hull.shape[0]
    distance = _distance_to_edges(annotation, size) * np.float32(np.sqrt(PAPER_PIXELS / hull.size))
    near_edge = regions.above_edge & (choices > 1) & (distance < settings.theta_w)
    certainty[OBSTACLE][near_edge] = edge_certainty(distance[near_edge], settings.beta_w, settings.theta_w)
    return Labels(certainty, allowed)


def edge_certainty(distance: np.ndarray, beta_w: float, theta_w: float) -> np.ndarray:
    """Eq. 2."""
    return np.where(distance < theta_w, np.exp(-beta_w * distance), 0)


def _distance_to_edges(annotation: Annotation, size: Size) -> np.ndarray:
    """(height, width), 0 in the row of pixels that rests on an edge."""
    far = np.ones(size[::-1], np.uint8)
    lines = [np.ceil(edge - [1, 1.5]).astype(np.int32) for edge in annotation.resized(size).water_edges]
    cv2.polylines(far, lines, isClosed=False, color=0)
    return cv2.distanceTransform(far, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
