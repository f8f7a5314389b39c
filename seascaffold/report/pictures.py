"""Edges, boxes and horizons, drawn into a picture file."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import PALETTE
from seascaffold.datasets.images import size_of
from seascaffold.geometry.horizon import Horizon

EDGE_COLOUR, BOX_COLOUR, HORIZON_COLOUR = (255, 60, 60), PALETTE[0].tolist(), (255, 255, 255)
TITLE_HEIGHT = 30


def draw_annotation(image: np.ndarray, annotation: Annotation | None, horizon: Horizon | None) -> np.ndarray:
    picture, size = image.copy(), size_of(image)

    def line(points: np.ndarray, colour: Sequence[int], thickness: int) -> None:
        sixteenths = np.round((points - 0.5) * 16).astype(np.int32)
        cv2.polylines(picture, [sixteenths], False, colour, thickness, cv2.LINE_AA, shift=4)

    if horizon:
        line(np.column_stack([np.arange(size[0]) + 0.5, horizon.rows(size)]), HORIZON_COLOUR, 1)
    if annotation:
        annotation = annotation.resized(size)
        for edge in annotation.water_edges:
            line(edge, EDGE_COLOUR, 2)
        for x0, y0, x1, y1 in annotation.boxes:
            line(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]), BOX_COLOUR, 1)
    return picture


def contact_sheet(pictures: Mapping[str, np.ndarray]) -> np.ndarray:
    """Pictures of one size in a row, each under its title."""
    panels = []
    for title, picture in pictures.items():
        panel = np.pad(picture, [(TITLE_HEIGHT, 2), (2, 2), (0, 0)], constant_values=255)
        cv2.putText(panel, title, (6, 21), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (30, 30, 30), 1, cv2.LINE_AA)
        panels.append(panel)
    return np.hstack(panels)
