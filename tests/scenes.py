"""Small labelled scenes, for tests that train."""

from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import torch

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.frames import Frame
from seascaffold.datasets.images import write_image
from seascaffold.detection.losses import CropLosses
from seascaffold.detection.samples import CropSamples
from seascaffold.geometry.horizon import Horizon
from seascaffold.scaffolding.constraints import find_regions
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.partial_labels import partial_labels
from seascaffold.scaffolding.samples import Samples
from tests.test_crops import PARAMS, labelled, plan
from tests.test_detector import build


def buoy_crops(folder):
    """All frames show one bright buoy. The first 12 are checked, and the last 16 put the box elsewhere."""
    image = np.random.default_rng(0).integers(0, 80, (192, 256, 3), np.uint8)
    image[100:112, 30:46] = 255
    write_image(folder / "a.png", image)
    right, wrong = labelled((30, 100, 46, 112, 1)), labelled((190, 60, 206, 72, 1))
    frames = [replace(right, checked=True)] * 12 + [right] * 12 + [wrong] * 16
    labels = {f"frame {number}": frame for number, frame in enumerate(frames)}
    crops, index = plan(labels, (256, 192), folder / "a.png", max_zoom=1)
    return CropSamples(crops, labels, index, build().anchors.numpy(), PARAMS.detector)


def new_crop_losses():
    model = build()
    # A new ResNet's zeros would switch its residual branches off.
    for weight in model.parameters():
        weight.data += 0.01 * torch.randn_like(weight)
    return CropLosses(model, model.anchors, PARAMS.detector).train()


def partial_from(allowed):
    return Labels((allowed & (allowed.sum(0) == 1)).astype(np.float32), allowed)


def shore_crops(folder, **augmentation):
    """Eight frames of 128x96: a shore on the left, and a white buoy at (80, 70) in every other one."""
    random, hull = np.random.default_rng(0), np.zeros((96, 128), bool)
    frames, annotations = {}, {}
    for number, name in enumerate("abcdefgh"):
        image = random.integers(100, 106, (96, 128, 3), np.uint8)
        boxes = np.array([[76.0, 67, 84, 73]] * (number % 2)).reshape(-1, 4)
        image[30:44, :64] -= 80
        image[67:73, 76:84] = 255 if len(boxes) else 100
        frames[name] = Frame(image, hull)
        annotations[name] = Annotation((128, 96), [np.array([(0.0, 44), (64, 44)])], boxes)
    horizon = Horizon(np.full(2, 0.42), np.zeros(2))
    labels = {
        name: partial_labels(find_regions(drawn, horizon, (128, 96)), drawn, hull, PARAMS.partial_labels)
        for name, drawn in annotations.items()
    }
    path = Path(mkdtemp(dir=folder), "labels.h5")
    write_labels(path, labels.items())
    return Samples(
        frames,
        LabelFile(path),
        annotations,
        dict.fromkeys(frames, horizon),
        PARAMS.augmentation.model_copy(update=augmentation),
        PARAMS.losses,
        PARAMS.retrain,
    )
