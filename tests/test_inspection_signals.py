"""Suspicions, changes and their order, against values worked out by hand."""

from base64 import b64decode

import cv2
import numpy as np

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.report.change import compare
from seascaffold.report.frame import DetectorFrame, Mark, Prediction
from seascaffold.report.layers import picture_layers
from seascaffold.report.signals import SUSPICIONS, worst_first
from seascaffold.report.suspicion import examine
from seascaffold.workspace.corrections import every_box
from seascaffold.workspace.outputs import outdated_stages
from tests.inspected import frame, labels, score, sea

BOAT, BUOY = (10, 20, 20, 30), (40, 30, 45, 34)


def test_a_frame_whose_prediction_fits_its_boxes_is_not_suspect():
    spilt = (7, 20, 23, 33)
    assert examine(frame([BOAT], [spilt])) == ({"empty-box": 0, "unboxed": 0}, [])


def test_an_empty_box_and_an_unboxed_obstacle_are_measured_in_the_frames_own_pixels():
    values, marks = examine(frame([BOAT], [BUOY]))
    assert values == {"empty-box": 20 * 20, "unboxed": 10 * 8}
    assert marks == [Mark("Empty box", [20, 40, 40, 60]), Mark("Unboxed obstacle", [80, 60, 90, 68])]


def test_a_mast_a_speck_the_hull_and_a_doubtful_blob_are_no_suspects():
    assert not examine(frame([BOAT], [(15, 20, 16, 30), (40, 30, 43, 33)])).marks
    assert not examine(frame([], [BUOY], hull=sea(BUOY)[0] > 0)).marks
    assert not examine(frame(predictions={"warmup": Prediction(0.7 * sea(BUOY))})).marks


def test_a_label_is_uncertain_where_classes_compete_and_not_where_it_is_faint_or_absent():
    certainty = sea()
    certainty[:, :6], certainty[:, 6:12], certainty[1, 12:24] = [[[0.2]], [[0]], [[0.3]]], 0, 0.1
    assert examine(frame(pseudo={"round1": labels(certainty)})).values["uncertain"] == 100 * 6 / 48


def test_frames_rank_by_the_signal_in_which_they_stand_out_most():
    values = [{"weight": 1}, {"weight": 0.7}, {"weight": 0.1, "fp": 1}, {"fp": 0}, {"fp": 2}, {"fp": 0}, {}]
    # Their places are 7/8 among the frames with fp, and 5/6 and 3/6 among those with a weight.
    assert worst_first(values, SUSPICIONS) == [(4, "fp"), (2, "weight"), (1, "weight")]
    assert worst_first([], SUSPICIONS) == []


def test_changes_count_pixels_shapes_weights_and_errors():
    def side(box, weight, **errors):
        detector = DetectorFrame(["boat"], FrameBoxes(np.empty((0, 4)), np.empty(0, int)), weight=weight)
        return frame([box], [box], detector=detector, score=score(**errors))

    change = compare(side(BOAT, 0.5, fp=[BOAT] * 2), side(BUOY, 1.25, fn=[BUOY]))
    assert change.values == {
        "changed-pixels": round(100 * (100 + 20) / (64 * 48), 2),
        "changed-shapes": 2,
        "changed-weight": 0.75,
        "more-errors": 2,
        "fewer-errors": 1,
    }
    assert np.array_equal(change.pixels, sea(BOAT, BUOY)[0])
    assert not any(compare(side(BOAT, 1), side(BOAT, 1)).values.values())
    assert compare(frame([BOAT, BUOY]), None).values == {"changed-shapes": 2}


def test_a_model_is_compared_only_with_itself():
    both = {"warmup": Prediction(sea()), "segmenter": Prediction(sea(BOAT))}
    change = compare(frame(score=score(model="warmup")), frame(predictions=both, score=score(fp=[BOAT])))
    assert change.values == {"changed-shapes": 0, "changed-pixels": 0}


def test_a_stage_is_outdated_when_an_output_before_it_was_rewritten():
    def stage(deps, outs):
        parts = {"deps": deps, "outs": outs}
        return {
            key: [{"path": path, "md5": md5} for path, md5 in files.items()] for key, files in parts.items()
        }

    stages = {
        "last": stage({"b": "1"}, {"c": "1"}),
        "middle": stage({"a": "old"}, {"b": "1"}),
        "first": stage({"code.py": "1"}, {"a": "new"}),
        "beside": stage({"a": "new"}, {"d": "1"}),
    }
    assert outdated_stages(stages) == ["middle", "last"]


def test_an_export_has_each_box_once_and_no_proposal_in_place_of_a_drawn_one():
    annotation, boxes = frame([BOAT, BUOY]).annotation, np.array([[21, 40, 40, 60], [1, 1, 5, 5]])
    merged = every_box(FrameBoxes(boxes, np.array([0, IGNORED])), annotation, no_class=2)
    assert merged.boxes.tolist() == [*boxes.tolist(), [80, 60, 90, 68]]
    assert merged.classes.tolist() == [0, 2, 2]

    proposed = FrameBoxes(boxes, np.array([0, 1]), scores=np.ones(2))
    assert every_box(proposed, annotation, no_class=2).boxes.tolist() == annotation.boxes.tolist()
    assert every_box(proposed, None, no_class=2).classes.tolist() == [0, 1]


def test_a_similarity_under_minus_one_is_not_taken_for_a_missing_prototype():
    similarity = np.broadcast_to(np.array([-np.inf, -1.6, 1.2])[:, None, None], (3, 48, 64))
    layers = picture_layers(frame(similarity=similarity, predictions={}))
    pictures = [np.frombuffer(b64decode(layer["picture"].partition(",")[2]), np.uint8) for layer in layers]
    assert [cv2.imdecode(picture, cv2.IMREAD_GRAYSCALE)[0, 0] for picture in pictures] == [0, 1, 255]
