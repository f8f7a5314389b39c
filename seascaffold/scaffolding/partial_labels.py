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
    scale = (PAPER_PIXELS / hull.size) ** 0.5
    rows, distance = _distance_to_edges(annotation, size, reach=settings.theta_w / scale)
    distance *= scale
    near_edge = regions.above_edge[rows] & (choices[rows] > 1) & (distance < settings.theta_w)
    certainty[OBSTACLE, rows][near_edge] = edge_certainty(
        distance[near_edge], settings.beta_w, settings.theta_w
    )
    return Labels(certainty, allowed)


def edge_certainty(distance: np.ndarray, beta_w: float, theta_w: float) -> np.ndarray:
    """Eq. 2."""
    return np.where(distance < theta_w, np.exp(-beta_w * distance), 0)


def _distance_to_edges(annotation: Annotation, size: Size, reach: float) -> tuple[slice, np.ndarray]:
    """The rows within `reach` of an edge, and their distances: 0 in the row of pixels that rests on it."""
    far = np.ones(size[::-1], np.uint8)
    lines = [np.ceil(edge - [1, 1.5]).astype(np.int32) for edge in annotation.resized(size).water_edges]
    cv2.polylines(far, lines, isClosed=False, color=0)
    _, top, _, height = cv2.boundingRect(1 - far)
    rows = slice(max(top - int(reach) - 1, 0), top + height + int(reach) + 1)
    return rows, cv2.distanceTransform(far[rows], cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
