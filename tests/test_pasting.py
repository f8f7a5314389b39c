import numpy as np
import pytest

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.datasets.frames import Frame
from seascaffold.scaffolding.cutouts import LONGEST_SIDE, Cutouts
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.pasting import Canvas
from seascaffold.scaffolding.samples import Samples
from seascaffold.training.batches import ON_HOST
from tests.scenes import PARAMS, shore_crops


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


def boat_scene(folder, size=(80, 48), around=WATER, doubt=0.0, labelled=1.0):
    """Frames, labels and annotations: a white L fills three quarters of its box, under a canopy."""
    (width, height), boat = size, np.zeros((384, 512), bool)
    boat[150 : 150 + height, 30 : 30 + width] = True
    boat[: 150 + height // 2, 30 + width // 2 :] = False
    canopy = np.indices(boat.shape)[0] < 40
    certainty = np.eye(3, dtype=np.float32)[:, np.where(boat, OBSTACLE, around)] * ~canopy
    certainty[WATER, boat] = doubt
    certainty[OBSTACLE, 150 + round(labelled * height) :] = 0
    write_labels(folder / "labels.h5", [("a", Labels(certainty, certainty > 0))])
    frame = Frame(np.where(boat, 200, 100).astype(np.uint8)[..., None].repeat(3, 2), canopy)
    annotation = Annotation((512, 384), [], np.array([[30.0, 150, 30 + width, 150 + height]]))
    return {"a": frame}, LabelFile(folder / "labels.h5"), {"a": annotation}


def cut_boat(folder, **scene):
    return Cutouts(*boat_scene(folder, **scene), large=True).draw(np.random.default_rng(0))


@pytest.mark.parametrize("size", [(80, 48), (400, 200)])
@pytest.mark.parametrize("seed", range(4))
def test_a_large_obstacle_comes_without_its_water_and_stands_on_the_new(tmp_path, size, seed):
    cutout, random = cut_boat(tmp_path, size=size), np.random.default_rng(seed)
    classes = np.full((256, 256), WATER)
    classes[:120] = SKY
    certainty = 255 * np.eye(3, dtype=np.uint8)[:, classes]
    image, everywhere = np.full((256, 256, 3), 30, np.uint8), np.ones((256, 256), bool)
    canvas = Canvas(image, certainty, 0 * certainty[0], everywhere, np.zeros((0, 4)))
    for _ in range(10):
        if not len(canvas.boxes):
            canvas.paste(cutout, random)

    [(x0, y0, x1, y1)], obstacle = canvas.boxes, canvas.certainty[OBSTACLE] == 255
    rows, columns = np.nonzero(obstacle)
    outline = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert outline == pytest.approx((x0, y0, x1, y1), abs=1)
    assert obstacle.sum() / ((x1 - x0) * (y1 - y0)) == pytest.approx(0.75, abs=0.08)
    assert y1 >= 120
    assert np.array_equal(canvas.possible, obstacle)
    assert (canvas.certainty.sum(axis=0) == 255).all()
    assert 100 <= np.median(canvas.image[obstacle]) <= 140


@pytest.mark.parametrize("size", [(80, 48), (400, 12), (200, 4), (60, 2)])
def test_pasted_boxes_hold_an_obstacle_however_thin_and_spare_the_hull(tmp_path, size):
    still = {"crop_width": 512, "crop_height": 384, "rotation": 0, "zoom": 1, "paste": 8}
    augmentation = PARAMS.augmentation.model_copy(update=still)
    samples = Samples(*boat_scene(tmp_path, size), {}, augmentation, PARAMS.losses, PARAMS.retrain)
    batch = samples.load(["a"] * 8, np.random.default_rng(0))
    boxes = batch[ON_HOST + "boxes"]
    assert len(boxes) > 8
    assert all(batch["certainty"][crop, OBSTACLE, y0:y1, x0:x1].any() for crop, x0, y0, x1, y1 in boxes)
    assert batch["weight"].isfinite().all()
    assert not (batch["certainty"].any(1) & ~batch["valid"]).any()


@pytest.mark.parametrize("scene", [{"around": OBSTACLE}, {"doubt": 0.1}, {"labelled": 0.7}])
def test_a_large_obstacle_without_a_sure_and_whole_outline_is_not_cut_out(tmp_path, scene):
    assert cut_boat(tmp_path, **scene) is None


def test_a_huge_cutout_is_kept_small(tmp_path):
    assert max(cut_boat(tmp_path, size=(400, 200)).opacity.shape) == LONGEST_SIDE
