import numpy as np
import pytest

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.evaluation.average_precision import average_precision

CLASSES = ["boat", "buoy"]
A, B, C = [0, 0, 10, 10], [20, 0, 30, 10], [40, 0, 50, 10]


def frame(boxes, classes, scores=None):
    scores = None if scores is None else np.array(scores, np.float32)
    return FrameBoxes(np.array(boxes, np.float32).reshape(-1, 4), np.array(classes, int), scores=scores)


def test_a_false_box_between_two_true_ones(capfd):
    truth = {"a": frame([A], [0]), "b": frame([B], [0]), "empty": frame([], [])}
    found = {"empty": frame([C], [0], [0.8]), "b": frame([B], [0], [0.7]), "a": frame([A], [0], [0.9])}
    scores, curves = average_precision(CLASSES, truth, found)
    # Precision is 1 at the 51 recalls up to 0.5, and 2/3 at the other 50.
    expected = dict.fromkeys(("ap50", "ap"), round((51 + 50 * 2 / 3) / 101, 4))
    assert scores == expected | {"classes": {"boat": expected}}
    assert len(curves) == 101
    assert curves[50:52] == [
        {"class": "boat", "recall": 0.5, "precision": 1},
        {"class": "boat", "recall": 0.51, "precision": 0.6667},
    ]
    assert capfd.readouterr() == ("", "")


def test_an_iou_of_072_passes_five_of_the_ten_thresholds():
    scores, _ = average_precision(CLASSES, {"a": frame([B], [1])}, {"a": frame([[20, 0, 30, 7.2]], [1], [1])})
    assert scores == {"ap50": 1, "ap": 0.5, "classes": {"buoy": {"ap50": 1, "ap": 0.5}}}


def test_classes_count_equally_and_the_wrong_class_is_a_miss():
    truth = {"a": frame([A, B, C], [0, 0, 1])}
    scores, _ = average_precision(CLASSES, truth, {"a": frame([A, B, C], [0, 0, 0], [0.9, 0.8, 0.7])})
    assert [scores["classes"][name]["ap50"] for name in CLASSES] == [1, 0]
    assert scores["ap50"] == 0.5


@pytest.mark.parametrize(("region", "expected"), [([60, 0, 99, 40], 1), ([60, 50, 99, 90], 0.5)])
def test_detections_of_any_class_inside_an_ignored_box_cost_nothing(region, expected):
    truth = {"a": frame([A, B, region], [0, 1, IGNORED])}
    found = {"a": frame([A, B, [61, 1, 65, 5], [70, 1, 75, 5]], [0, 1, 0, 1], [0.5, 0.5, 0.9, 0.9])}
    assert average_precision(CLASSES, truth, found)[0]["ap"] == expected


def test_unlabelled_frames_and_classes_without_truth_are_left_out():
    found = {"a": frame([A, B], [0, 1], [0.5, 0.9]), "unlabelled": frame([C], [0], [0.9])}
    assert average_precision(CLASSES, {"a": frame([A], [0])}, found)[0]["ap"] == 1


@pytest.mark.parametrize("found", [{}, {"a": frame([], [], [])}])
def test_no_detections_score_zero(found):
    scores, curves = average_precision(CLASSES, {"a": frame([A], [0])}, found)
    assert scores == {"ap50": 0, "ap": 0, "classes": {"boat": {"ap50": 0, "ap": 0}}}
    assert {row["precision"] for row in curves} == {0}


@pytest.mark.parametrize("truth", [{}, {"a": frame([A], [IGNORED])}])
def test_no_truth_gives_no_scores(truth):
    assert average_precision(CLASSES, truth, {}) == ({}, [])
