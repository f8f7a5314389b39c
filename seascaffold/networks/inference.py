"""Running a trained segmenter, one frame at a time and in float32, as on the boat."""

import numpy as np
import torch

from seascaffold.datasets.images import resize_image
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.segmenter import Segmentation, Segmenter, horizon_input


@torch.inference_mode()
def run_segmenter(model: Segmenter, image: np.ndarray, horizon: Horizon | None) -> Segmentation:
    """A batch of one, from an RGB image of any size."""
    inputs = resize_image(image, model.size), horizon_input(horizon, model.size)
    return model(*(torch.from_numpy(array)[None].to(model.encoder.mean.device) for array in inputs))
