"""Eq. 1: the classes that a frame's annotation and horizon allow at each pixel."""

from dataclasses import dataclass

import numpy as np

from seascaffold.datasets.annotation import Annotation
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon

SAMPLES_PER_PIXEL = 4
BORDER_PIXELS = 3
"""An edge that ends this near the frame's side goes on beyond it."""


@dataclass(frozen=True, eq=False)
class Regions:
    """The sets of section 3.1.1, each a mask (height, width)."""

    above_horizon: np.ndarray
    below_horizon: np.ndarray
    above_edge: np.ndarray
    below_edge: np.ndarray
    in_box: np.ndarray

    @property
    def conflicts(self) -> np.ndarray:
        """Water above the horizon: the annotation contradicts the IMU."""
        return self.below_edge & self.above_horizon


def allowed_classes(regions: Regions) -> np.ndarray:
    """Eq. 1, as a mask (3, height, width). In a conflict, the annotation wins."""
    obstacle = regions.in_box | regions.above_edge
    water = ~(regions.above_horizon | regions.above_edge) | regions.below_edge
    sky = ~(regions.below_horizon | regions.below_edge)
    return np.stack([obstacle, water, sky])


def find_regions(annotation: Annotation, horizon: Horizon | None, size: Size) -> Regions:
    width, height = size
    rows = np.arange(height, dtype=np.float32)[:, None] + 0.5
    centre, band = (horizon.rows(size), horizon.band_rows(size)) if horizon else (np.zeros(width), np.inf)
    # A right angle in the camera's image is no longer one after stretching it to the working size.
    stretch = (height / annotation.size[1]) / (width / annotation.size[0])
    lean = np.polyfit(np.arange(width), centre, 1)[0] / stretch**2

    annotation = annotation.resized(size)
    in_box = box_mask(pixel_boxes(annotation.boxes), (height, width))
    edge_rows = _lowest_edge(annotation.water_edges, lean, lean * stretch**2, size)
    return Regions(rows < centre - band, rows > centre + band, rows < edge_rows, rows >= edge_rows, in_box)


def pixel_boxes(boxes: np.ndarray) -> np.ndarray:
    """Whole pixels (boxes, 4): those whose centre is in the box, and at least one."""
    centres = np.floor((boxes[:, :2] + boxes[:, 2:]) / 2)
    corners = np.ceil(boxes - 0.5)
    return np.hstack([np.minimum(corners[:, :2], centres), np.maximum(corners[:, 2:], centres + 1)]).astype(
        int
    )


def box_mask(boxes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """True inside any of the pixel boxes."""
    mask = np.zeros(shape, bool)
    for x0, y0, x1, y1 in boxes:
        mask[y0:y1, x0:x1] = True
    return mask


def _lowest_edge(edges: list[np.ndarray], lean: float, slope: float, size: Size) -> np.ndarray:
    """The y (height, width) of the lowest edge on each pixel's plumb line, NaN where that meets none.

    x + lean * y is constant along a plumb line, and the horizon rises by `slope`. Taking the lowest edge
    makes "above" win where two edges disagree.
    """
    width, height = size
    margin = abs(lean) * height
    plumbs = np.arange(-margin, width + margin + 1, 1 / SAMPLES_PER_PIXEL)
    lowest = np.full(len(plumbs), np.nan, np.float32)
    for edge in edges:
        x, y = _continued(edge, width, slope).T
        along = x + lean * y
        for start in range(len(along) - 1):
            ends = [start, start + 1] if along[start] <= along[start + 1] else [start + 1, start]
            span = slice(*np.searchsorted(plumbs, along[ends]))
            lowest[span] = np.fmax(lowest[span], np.interp(plumbs[span], along[ends], y[ends]))
    columns = (np.arange(width) + 0.5 + margin) * SAMPLES_PER_PIXEL + 0.5
    shifts = lean * (np.arange(height) + 0.5) * SAMPLES_PER_PIXEL
    return lowest.take((columns.astype(np.float32) + shifts.astype(np.float32)[:, None]).astype(np.int32))


def _continued(edge: np.ndarray, width: int, slope: float) -> np.ndarray:
    """Carry on past the frame's sides, or leaning plumb lines would leave a wedge of shore as sky."""

    def beyond(end: np.ndarray) -> np.ndarray:
        direction = int(end[0] >= width - BORDER_PIXELS) - int(end[0] <= BORDER_PIXELS)
        return end + direction * width * np.array([1, slope])

    return np.vstack([beyond(edge[0]), edge, beyond(edge[-1])])
