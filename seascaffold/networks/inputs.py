"""A frame and its horizon, as a segmenter takes them."""

import numpy as np

from seascaffold.datasets.images import resize_image
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon


def horizon_input(horizon: Horizon | None, size: Size) -> np.ndarray:
    """A frame's horizon (width,) as the network takes it. One estimated from the image adds nothing."""
    rows = horizon.rows(size) if horizon and not horizon.estimated else np.full(size[0], np.nan)
    return rows.astype(np.float32)


def segmenter_inputs(image: np.ndarray, horizon: Horizon | None, size: Size) -> list[np.ndarray]:
    """A batch of one at the working size, from an RGB image of any size."""
    return [resize_image(image, size)[None], horizon_input(horizon, size)[None]]
