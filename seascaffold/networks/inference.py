"""Running a trained segmenter, one frame at a time and in float32, as on the boat."""

import numpy as np
import torch

from seascaffold.datasets.images import size_of
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.decision import decide_classes
from seascaffold.networks.inputs import segmenter_inputs
from seascaffold.networks.segmenter import Segmentation, Segmenter
from seascaffold.settings.segmenter import Predict


@torch.inference_mode()
def run_segmenter(model: Segmenter, image: np.ndarray, horizon: Horizon | None) -> Segmentation:
    """A batch of one, from an RGB image of any size."""
    return model(*_inputs(model, image, horizon))


@torch.inference_mode()
def segment(model: Segmenter, image: np.ndarray, horizon: Horizon | None, settings: Predict) -> np.ndarray:
    """The class of each pixel (height, width), at the image's own size."""
    images, horizons = _inputs(model, image, horizon)
    logits = model.logits(images, horizons, settings.mirror)[0].cpu().numpy()
    return decide_classes(logits, size_of(image), settings)


def _inputs(model: Segmenter, image: np.ndarray, horizon: Horizon | None) -> list[torch.Tensor]:
    arrays = segmenter_inputs(image, horizon, model.size)
    return [torch.from_numpy(array).to(model.encoder.mean.device) for array in arrays]
