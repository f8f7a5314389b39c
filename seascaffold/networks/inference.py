"""Running a trained segmenter, one frame at a time and in float32, as on the boat."""

import numpy as np
import torch
from torch.nn import functional as F

from seascaffold.datasets.images import resize_image, size_of
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.segmenter import Segmentation, Segmenter, horizon_input


@torch.inference_mode()
def run_segmenter(model: Segmenter, image: np.ndarray, horizon: Horizon | None) -> Segmentation:
    """A batch of one, from an RGB image of any size."""
    inputs = resize_image(image, model.size), horizon_input(horizon, model.size)
    return model(*(torch.from_numpy(array)[None].to(model.encoder.mean.device) for array in inputs))


def segment(model: Segmenter, image: np.ndarray, horizon: Horizon | None) -> np.ndarray:
    """The class of each pixel (height, width), at the image's own size."""
    logits = run_segmenter(model, image, horizon).logits
    upsampled = F.interpolate(logits, size_of(image)[::-1], mode="bilinear")
    # Indices of max: argmax over so short an axis is many times slower on a CPU.
    return upsampled[0].max(dim=0).indices.byte().cpu().numpy()
