"""A prediction, drawn over its frame."""

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import paint
from seascaffold.datasets.images import size_of
from seascaffold.deployment.prediction import Obstacle, Prediction
from seascaffold.report.pictures import draw_annotation

OPACITY = 0.35


def draw_overlay(image: np.ndarray, prediction: Prediction) -> np.ndarray:
    if prediction.classes is not None:
        image = cv2.addWeighted(paint(prediction.classes), OPACITY, image, 1 - OPACITY, 0)
    edges = [np.array(edge.points) for edge in prediction.water_edges]
    boxes = np.reshape([obstacle.box for obstacle in prediction.obstacles], (-1, 4))
    picture = draw_annotation(image, Annotation(size_of(image), edges, boxes), prediction.horizon)
    scale = max(0.4, len(image) / 1500)
    for obstacle in prediction.obstacles:
        corner = round(obstacle.box[0]), min(round(obstacle.box[3] + 30 * scale), len(image) - 3)
        cv2.putText(picture, _caption(obstacle), corner, cv2.FONT_HERSHEY_SIMPLEX, scale, (255, 255, 255))
    return picture


def _caption(obstacle: Obstacle) -> str:
    kind = "" if obstacle.score is None else f"{obstacle.label} {obstacle.score:.2f} "
    return kind + ("" if obstacle.range is None else f"{obstacle.range:.0f} m")
