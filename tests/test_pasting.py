import numpy as np
import pytest

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.datasets.frames import Frame
from seascaffold.scaffolding.cutouts import LONGEST_SIDE, Cutouts
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.pasting import Canvas
from seascaffold.training.batches import ON_HOST
from tests.scenes import shore_crops


def test_a_small_obstacle_brings_its_label_and_its_box(tmp_path):
    still = {"rotation": 0, "zoom": 1, "flip": 0, "colour": 0, "haze": 0, "paste": 10}
    samples = shore_crops(tmp_path, **still)
    batch = samples.load(["a"], np.random.default_rng(0))  # a frame without a buoy
    white, boxes = batch["image"][0].amin(2) > 190, batch[ON_HOST + "boxes"][:, 1:].numpy()
    assert len(boxes) >= 2
    assert all(white[y0 + 1 : y1 - 1, x0 + 1 : x1 - 1].all() for x0, y0, x1, y1 in boxes)
    assert sum(white[y0:y1, x0:x1].sum() for x0, y0, x1, y1 in boxes) == white.sum()
    assert (boxes[:, 1] > 40).all()
    assert not (white & batch["clear"][0]).any()
    assert batch["certainty"][0, WATER][white].float().mean() < 20


def cut_boat(folder, around=WATER, doubt=0.0, scale=1):
    """The cut-out of a white L on grey. It fills three quarters of its box."""
    boat = np.zeros((64 * scale, 96 * scale), bool)
    boat[20 * scale : 44 * scale, 30 * scale : 70 * scale] = True
    boat[: 32 * scale, 50 * scale :] = False
    certainty = np.eye(3, dtype=np.float32)[:, np.where(boat, OBSTACLE, around)] / 2
    certainty[WATER, boat] = doubt
    write_labels(folder / "labels.h5", [("a", Labels(certainty, np.ones_like(certainty, bool)))])
    frame = Frame(np.where(boat, 200, 100).astype(np.uint8)[..., None].repeat(3, 2), np.zeros_like(boat))
    annotation = Annotation((96, 64), [], np.array([[30.0, 20, 70, 44]]))
    cutouts = Cutouts({"a": frame}, LabelFile(folder / "labels.h5"), {"a": annotation}, large=True)
    return cutouts.draw(np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(5))
def test_a_large_obstacle_comes_without_its_water_and_stands_on_the_new(tmp_path, seed):
    cutout, random = cut_boat(tmp_path, scale=2), np.random.default_rng(seed)
    classes = np.full((128, 128), WATER)
    classes[:60] = SKY
    certainty = 255 * np.eye(3, dtype=np.uint8)[:, classes]
    canvas = Canvas(np.full((128, 128, 3), 30, np.uint8), certainty, 0 * certainty[0], np.zeros((0, 4)))
    for _ in range(10):
        if not len(canvas.boxes):
            canvas.paste(cutout, random, large=True)

    [(x0, y0, x1, y1)], obstacle = canvas.boxes, canvas.certainty[OBSTACLE] == 255
    rows, columns = np.nonzero(obstacle)
    outline = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert outline == pytest.approx((x0, y0, x1, y1), abs=1)
    assert obstacle.sum() / ((x1 - x0) * (y1 - y0)) == pytest.approx(0.75, abs=0.08)
    assert y1 > 55
    assert np.array_equal(canvas.possible, obstacle)
    assert (canvas.certainty.sum(axis=0) == 255).all()
    assert 100 <= np.median(canvas.image[obstacle]) <= 140


@pytest.mark.parametrize("scene", [{"around": OBSTACLE}, {"doubt": 0.1}])
def test_a_large_obstacle_without_a_sure_outline_is_not_cut_out(tmp_path, scene):
    assert cut_boat(tmp_path, **scene) is None


def test_a_huge_cutout_is_kept_small(tmp_path):
    assert max(cut_boat(tmp_path, scale=8).opacity.shape) == LONGEST_SIDE
