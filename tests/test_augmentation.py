from pathlib import Path

import numpy as np
import pytest

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.datasets.frames import Frame
from seascaffold.geometry.horizon import Horizon
from seascaffold.scaffolding.augmentation import add_haze
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.samples import Samples, pixel_weights
from seascaffold.settings.params import read_params
from seascaffold.training.batches import ON_HOST
from seascaffold.training.colour import jitter_colour

PARAMS = read_params(Path(__file__).parents[1] / "params.yaml")


@pytest.mark.parametrize("seed", range(12))
def test_image_labels_horizon_and_boxes_move_together(seed, tmp_path):
    horizon = Horizon(np.array([0.4, 0.6]), np.zeros(2))
    classes = np.where(horizon.below((192, 128)), WATER, SKY)
    y, x = np.mgrid[:128, :192] + 0.5
    classes[((x - 80) / 12) ** 2 + ((y - 90) / 7) ** 2 < 1] = OBSTACLE
    certainty = np.eye(3, dtype=np.float32)[:, classes]
    image = np.ascontiguousarray(255 * certainty.transpose(1, 2, 0), np.uint8)
    strong = {"crop_width": 128, "crop_height": 96, "rotation": 20, "box_focus": 1, "colour": 0, "haze": 0}
    write_labels(tmp_path / "labels.h5", [("a", Labels(certainty * (y <= 124), certainty > 0))])
    samples = Samples(
        {"a": Frame(image, hull=y > 124)},
        LabelFile(tmp_path / "labels.h5"),
        {"a": Annotation((384, 256), [], np.array([[136.0, 166, 184, 194]]))},
        {"a": horizon},
        PARAMS.augmentation.model_copy(update=strong | {"horizon_dropout": 0, "paste": 0}),
        PARAMS.losses,
        PARAMS.retrain,
    )
    batch = {key: tensor.numpy() for key, tensor in samples.load(["a"], np.random.default_rng(seed)).items()}

    inside = batch["certainty"][0].sum(0) > 252
    moved = batch["certainty"][0].argmax(0)
    assert batch["valid"][0][inside].all()
    assert (batch["image"][0].argmax(2) == moved)[inside].mean() > 0.995
    depth = np.arange(96)[:, None] + 0.5 - batch["horizon"][0]
    assert (moved[inside & (depth < -1)] == SKY).all()
    assert (moved[inside & (depth > 1)] != SKY).all()
    rows, columns = np.nonzero(inside & (moved == OBSTACLE))
    expected = [0, columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
    assert batch[ON_HOST + "boxes"].tolist() == [pytest.approx(expected, abs=1)]


def test_edges_and_small_boxes_weigh_more():
    boxes = np.array([(0, 0, 4, 4), (10, 0, 26, 16), (0, 0, 64, 64), (-20, -20, -10, -10)], float)
    phase = PARAMS.retrain.model_copy(update={"small_box_weight": 3, "edge_weight": 5})
    open_horizon = np.zeros((80, 80), bool)
    open_horizon[70, 70:] = True
    weights = pixel_weights([np.array([(0, 72), (60, 72)])], open_horizon, boxes, phase)
    assert (weights[70, 75], weights[69, 75]) == (5, 1)
    assert (weights[65, 30], weights[70, 30], weights[76, 30]) == (1, 5, 1)
    assert (weights[1, 1], weights[5, 15], weights[40, 40], weights[75, 75]) == (3, 2, 1, 1)


def test_haze_fades_the_distance_and_spares_the_near_water():
    image = np.random.default_rng(0).integers(0, 256, (192, 192, 3), np.uint8)
    hazy = add_haze(image, np.full(192, 40, np.float32), np.random.default_rng(0))
    assert hazy[:40].std() < image[:40].std() / 2
    assert hazy[:40].mean() == pytest.approx(image[:40].mean(), abs=2)
    assert abs(hazy[180:].astype(int) - image[180:]).max() <= 1


def test_colour_jitter_scales_with_its_strength():
    image = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    assert (jitter_colour(image, 0, np.random.default_rng(1)) == image).all()
    assert (jitter_colour(image, 0.3, np.random.default_rng(1)) != image).mean() > 0.8
