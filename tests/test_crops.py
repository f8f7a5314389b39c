from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.images import write_image
from seascaffold.datasets.index import FrameInfo
from seascaffold.detection import windows
from seascaffold.detection.crops import plan_crops, read_crops, write_crops
from seascaffold.detection.samples import CropSamples, jitter_window
from seascaffold.detection.targets import BACKGROUND, UNCLEAR, crop_boxes, match_anchors
from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.retinanet import anchors_for, decode_boxes
from seascaffold.settings.params import read_params
from tests.pipeline_graph import ROOT

PARAMS = read_params(ROOT / "params.yaml")
FULL_HD = (1920, 1080)
ANCHORS = anchors_for((64, 64), 2).numpy()


def labelled(*rows):
    """From rows of x0, y0, x1, y1 and class."""
    table = np.array(rows, float).reshape(-1, 5)
    return FrameBoxes(table[:, :4], table[:, 4].astype(int))


def plan(labels, size=FULL_HD, image=Path("unread.jpg"), **changes):
    index = {name: FrameInfo("train", size, image, "") for name in labels}
    return plan_crops(labels, index, {}, PARAMS.crops.model_copy(update=changes)), index


def test_the_papers_squares_on_a_full_hd_frame():
    sloping = Horizon(np.array([300, 492]) / 1080, np.zeros(2))
    along = windows.horizon_squares(FULL_HD, sloping, 360)
    assert along[:, 0].tolist() == [0, 312, 624, 936, 1248, 1560]
    # The horizon falls by a tenth, so it crosses the first square's middle, x = 180, at y = 318.
    assert along[0].tolist() == [0, 138, 360, 498]
    assert windows.full_height_squares(FULL_HD).tolist() == [[0, 0, 1080, 1080], [840, 0, 1920, 1080]]
    assert plan({"a": labelled((0, 0, 9, 9, 0))})[0].tiling.size == (384, 384)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(40, 700), st.integers(40, 700), st.integers(0, 99))
def test_every_box_is_whole_in_its_crop_and_tiles_cover_the_frame(width, height, seed):
    random = np.random.default_rng(seed)
    box = np.sort(random.uniform(0, (width, height), (2, 2)), axis=0).ravel()
    side = windows.square_side((width, height), 1 / 3)
    window = jitter_window(windows.box_square(box, (width, height), side), box, (width, height), 1.3, random)
    assert (window[:2] <= box[:2]).all()
    assert (box[2:] <= window[2:]).all()

    covered = np.zeros((height, width), bool)
    for x0, y0, x1, y1 in windows.tiles((width, height), side):
        covered[y0:y1, x0:x1] = True
    assert covered.all()


def test_empty_water_does_not_swamp_the_boxes_and_the_plan_survives_its_file(tmp_path):
    labels = {str(number): labelled() for number in range(50)}
    labels["busy"] = labelled((0, 0, 9, 9, 0), (50, 50, 60, 60, IGNORED), (900, 500, 1500, 900, 1))
    crops, _ = plan(labels, background_ratio=0.5)
    assert [(crop.frame, crop.box) for crop in crops.certain] == [("busy", 0), ("busy", 2)]
    assert crops.draws == 1
    write_crops(tmp_path / "crops.json", crops)
    assert read_crops(tmp_path / "crops.json") == crops


def test_a_data_set_without_boxes_is_refused():
    with pytest.raises(InputError, match="No training frame has a box"):
        plan({"a": labelled(), "b": labelled((0, 0, 9, 9, IGNORED))})


def test_boxes_move_into_the_crop_and_slivers_are_unclear():
    frame = labelled((110, 110, 120, 130, 1), (190, 100, 240, 150, 0), (0, 0, 50, 50, 0))
    shown, boxes, classes = crop_boxes(
        frame.boxes, frame.classes, np.array([100, 100, 200, 200]), (200, 200), False
    )
    assert shown.tolist() == [0, 1]
    assert boxes.tolist() == [[20, 20, 40, 60], [180, 0, 200, 100]]
    assert classes.tolist() == [1, UNCLEAR]


def test_a_box_of_two_pixels_gets_anchors():
    targets, owners = match_anchors(np.array([[21.0, 21, 23, 23]]), np.array([1]), ANCHORS)
    assert (targets == 1).sum() >= 4
    assert abs(ANCHORS[targets == 1, :2] - 22).max() <= 4
    assert (owners == np.where(targets == 1, 0, -1)).all()


@pytest.mark.parametrize(("kind", "inside"), [(UNCLEAR, BACKGROUND), (IGNORED, IGNORED)])
def test_a_sliver_and_a_crowd_are_no_background_but_a_part_of_a_sliver_is(kind, inside):
    targets, _ = match_anchors(np.array([[8.0, 8, 40, 40]]), np.array([kind]), ANCHORS)

    def target_of(x, y):
        return targets[np.isclose(ANCHORS[:, :2], (x, y)).all(axis=1)].item()

    assert target_of(24, 24) == IGNORED
    assert target_of(22, 22) == inside
    assert target_of(58, 58) == BACKGROUND


def test_offsets_decode_by_hand():
    box = decode_boxes(torch.tensor([0.5, 0, np.log(2), 0]), torch.tensor([10.0, 20, 4, 6]))
    assert box.tolist() == pytest.approx([8, 17, 16, 23])


@pytest.mark.parametrize("whole_frames", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_pixels_and_targets_move_together(tmp_path, seed, whole_frames):
    image = np.zeros((192, 256, 3), np.uint8)
    image[100:112, 30:50] = 255
    write_image(tmp_path / "a.png", image)
    labels = {"a": labelled((30, 100, 50, 112, 1))}
    crops, index = plan(labels, (256, 192), tmp_path / "a.png", whole_frames=whole_frames)
    anchors = anchors_for(crops.tiling.size, 2).numpy()
    samples = CropSamples(replace(crops, draws=0), labels, index, anchors, PARAMS.detector)

    batch = samples.load(samples.items, np.random.default_rng(seed))
    grey = batch["image"][0].float().mean(2).numpy()
    rows, columns = np.nonzero(grey > (grey.min() + grey.max()) / 2)
    box = batch["boxes"][batch["targets"] == 1][0].tolist()
    assert box == pytest.approx([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], abs=1)


def test_a_box_that_only_touches_the_window_is_out_of_view():
    # In floats, 103 * (128 / 103) falls just short of 128.
    boxes, window = np.array([[20.0, 20, 40, 30], [103, 50, 120, 60]]), np.array([0, 0, 103, 103])
    assert crop_boxes(boxes, np.zeros(2, int), window, (128, 128), False)[0].tolist() == [0]
