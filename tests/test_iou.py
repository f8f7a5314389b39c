"""Class IoU, worked out by hand."""

import numpy as np
import pytest

from seascaffold.datasets.classes import PALETTE
from seascaffold.datasets.images import write_image
from seascaffold.errors import InputError
from seascaffold.evaluation.iou import class_iou


def pair(folder, mask, predicted):
    write_image(folder / "mask.png", np.array([mask], np.uint8))
    write_image(folder / "prediction.png", PALETTE[np.array([predicted])])
    return folder / "mask.png", folder / "prediction.png"


def test_pixels_are_summed_over_frames_and_unknown_ones_ignored(tmp_path):
    first = pair(tmp_path / "a", [0, 0, 1, 2, 4, 255], [0, 1, 1, 2, 0, 2])
    second = pair(tmp_path / "b", [1, 1], [1, 1])
    expected = {"iou_obstacle": 1 / 2, "iou_water": 3 / 4, "iou_sky": 1, "miou": 0.75, "accuracy": 0.833333}
    assert class_iou(iter([first, second])) == expected


def test_a_class_is_left_out_only_if_it_is_absent_from_both(tmp_path):
    assert class_iou([pair(tmp_path, [1, 1], [1, 0])]) == {
        "iou_obstacle": 0,
        "iou_water": 0.5,
        "miou": 0.25,
        "accuracy": 0.5,
    }
    assert class_iou([pair(tmp_path, [4, 4], [1, 0])]) == class_iou([]) == {}


def test_a_prediction_is_resized_to_its_mask(tmp_path):
    assert class_iou([pair(tmp_path, [2, 2, 1, 1], [2, 1])]) == {
        "iou_water": 1,
        "iou_sky": 1,
        "miou": 1,
        "accuracy": 1,
    }


def test_an_unexpected_mask_value_is_named(tmp_path):
    with pytest.raises(InputError, match=r"mask\.png has the value 3"):
        class_iou([pair(tmp_path, [1, 3], [1, 1])])


def test_a_missing_prediction_is_named(tmp_path):
    mask, _ = pair(tmp_path, [1], [1])
    with pytest.raises(InputError, match=r"absent\.png does not exist"):
        class_iou([(mask, tmp_path / "absent.png")])
