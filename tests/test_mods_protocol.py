"""Each step of the MODS protocol, worked out by hand on a frame of 400x300."""

import numpy as np
import pytest

from seascaffold.datasets.truth import FrameTruth, Obstacle, View
from seascaffold.evaluation.danger_zone import fill_outline, outline_danger_zone
from seascaffold.evaluation.imu_offsets import imu_offsets
from seascaffold.evaluation.masks import fill_boxes, find_blobs
from seascaffold.evaluation.obstacles import find_detections
from seascaffold.evaluation.protocol import Finding, score_frame
from seascaffold.evaluation.summary import frame_metrics, total_metrics
from seascaffold.evaluation.water_edge import fill_land, find_straddlers, predicted_edge
from seascaffold.geometry.camera import Camera

CAMERA = Camera((400, 300), np.array([[300, 0, 200], [0, 300, 150.5], [0, 0, 1]]), np.zeros(5))
# Land fills columns 0 to 199 and rows 0 to 99; columns 1 to 199 are judged.
EDGE = np.array([(1.0, 100), (200, 100)])


def paint(*boxes):
    return fill_boxes(boxes, (300, 400))


def obstacle(x0, y0, x1, y1, **details):
    return Obstacle((x0, y0, x1, y1), (x1 - x0) * (y1 - y0), **details)


def score(*blobs, edges=(), obstacles=(), horizon=0, exhaustive=True, ignored=None):
    truth = FrameTruth(CAMERA.size, View(CAMERA, 0, 0), list(edges), list(obstacles), exhaustive)
    return score_frame(paint(*blobs), truth, paint((0, horizon, 400, 300)), ignored)


def false_boxes(*blobs, **scene):
    return [finding.box for finding in score(*blobs, **scene).false_positives]


def test_a_negative_box_clears_ten_pixels_around_it_unless_it_is_near_the_top_or_left():
    everything = paint((0, 0, 400, 300))
    detected, _ = find_detections(everything, [obstacle(10, 50, 30, 60, negative=True)])
    assert np.array_equal(~detected, paint((0, 40, 40, 70)))
    for near_border in (obstacle(9, 50, 30, 60, negative=True), obstacle(50, 9, 60, 30, negative=True)):
        assert find_detections(everything, [near_border])[0].all()


def test_ignored_pixels_are_no_detections():
    assert false_boxes((10, 10, 50, 20), ignored=paint((0, 0, 30, 300))) == [(30, 10, 50, 20)]


@pytest.mark.parametrize(("neighbour", "left"), [((12, 12, 18, 18), 27), ((12, 12, 17, 17), 0)])
def test_a_speck_takes_its_box_with_it_and_may_leave_another_speck(neighbour, left):
    corner = (10, 10, 15, 11), (10, 10, 11, 15)
    assert find_detections(paint(*corner, neighbour), [])[0].sum() == left


def test_a_blob_that_comes_before_a_speck_keeps_what_is_left_of_it():
    corner = (10, 14, 15, 15), (14, 10, 15, 15)
    assert find_detections(paint(*corner, (8, 8, 13, 13)), [])[0].sum() == 25 - 9


@pytest.mark.parametrize("edge", [EDGE, EDGE[::-1], EDGE + 0.4])
def test_land_lies_above_the_edge_less_one(edge):
    assert np.array_equal(fill_land([edge], (300, 400)), paint((0, 0, 200, 100)))


def test_a_straddler_hides_the_edge_and_later_boxes_see_that():
    land = paint((0, 0, 200, 100))
    ashore, across, beside = obstacle(100, 50, 120, 60), obstacle(20, 90, 40, 110), obstacle(30, 50, 50, 60)
    judged, shore = find_straddlers(land, [ashore, across, beside])
    assert np.flatnonzero(~judged).tolist() == list(range(20, 50))
    assert np.array_equal(shore, land | paint((20, 0, 40, 110)))
    assert np.flatnonzero(~find_straddlers(land, [beside, across])[0]).tolist() == list(range(20, 40))


def test_marks_are_where_a_blob_ends_or_a_label_returns():
    # Column 0 meets the arms of a C in rows 2 and 5, then another blob in row 8.
    mask = paint((0, 2, 3, 3), (2, 2, 3, 6), (0, 5, 3, 6), (0, 8, 1, 9))
    marks = predicted_edge(mask, find_blobs(mask).labels)
    assert sorted(y for x, y in marks.tolist() if x == 0) == [2, 5, 5, 6, 8, 9]


@pytest.mark.parametrize(("bottom", "error", "hits"), [(100, 1, 199), (121, 20, 199), (122, 100, 0)])
def test_the_edge_error_is_the_distance_up_to_twenty_and_then_the_row(bottom, error, hits):
    result = score((0, 0, 400, bottom), edges=[EDGE])
    assert (result.water_edge_error, result.edge_hits, result.edge_misses) == (error, hits, 199 - hits)


def test_the_nearest_mark_may_lie_in_another_column():
    assert score((0, 0, 8, 97), edges=[np.array([(10.0, 100), (11, 100)])]).water_edge_error == 5


def test_without_marks_only_the_top_left_corner_has_hits():
    # Columns 1 to 12 of row 15 lie within 20 px of (0, -1).
    assert score(edges=[np.array([(1.0, 15), (200, 15)])]).edge_hits == 12


def test_a_frame_without_edges_has_no_error():
    result = score((0, 0, 400, 100))
    assert (result.water_edge_error, result.edge_hits, result.edge_misses) == (0, 0, 0)


def test_undershoot_hangs_from_the_edge_unless_it_reaches_a_box():
    boxes = [obstacle(10, 130, 20, 140), obstacle(30, 131, 40, 140)]
    result = score((0, 0, 50, 130), (60, 0, 70, 300), (80, 101, 90, 130), edges=[EDGE], obstacles=boxes)
    assert np.array_equal(result.undershoot, paint((0, 100, 10, 130), (20, 100, 50, 130), (60, 100, 70, 299)))


def zone(roll=0, pitch=0, danger_range=15, camera_height=1):
    return fill_outline(
        outline_danger_zone(View(CAMERA, roll, pitch), danger_range, camera_height), (300, 400)
    )


def test_the_danger_zone_starts_at_its_range():
    assert zone()[:, 200].argmax() == 150 + 300 / 15
    assert zone(danger_range=10, camera_height=2)[:, 200].argmax() == 150 + 300 * 2 / 10
    # 150.5 + 300 (1 - 15 sin 10°) / (15 cos 10°) = 117.9
    assert zone(pitch=10)[:, 200].argmax() == 117
    assert zone(roll=10)[:, 390].argmax() < 170 < zone(roll=10)[:, 10].argmax()
    assert zone()[-1].all()


def test_an_arc_out_of_view_leaves_all_or_nothing_in_danger():
    assert zone(pitch=60).all()
    assert not zone(pitch=-60).any()


@pytest.mark.parametrize(
    ("sequence", "radians"),
    [
        ("kope100-00035670-00035900", (-0.073, 0.039)),
        ("kope101-00004130-00004650", (-0.043, 0.039)),
        ("stru02-00118250-00118800", (-0.063, 0.059)),
        ("kope100-mine", (0, 0)),
    ],
)
def test_only_the_benchmarks_sequences_have_offsets(sequence, radians):
    assert np.radians(imu_offsets(sequence)) == pytest.approx(radians)


@pytest.mark.parametrize(
    ("rows", "details", "found"),
    [
        (10, {}, True),
        (9, {}, False),
        (6, {"coverage": 0.5}, True),
        (5, {"coverage": 0.5}, False),
        (6, {"coverage": 0.5, "share_on_land": 0.8}, False),
    ],
)
def test_half_of_a_box_or_of_its_object_must_be_detected(rows, details, found):
    result = score((100, 200, 120, 200 + rows), obstacles=[obstacle(100, 200, 120, 220, **details)])
    box = [Finding((100, 200, 120, 220), in_danger_zone=True)]
    assert (result.true_positives, result.false_negatives) == ((box, []) if found else ([], box))
    assert not result.false_positives


def test_tiny_and_negative_boxes_are_not_missed():
    boxes = [obstacle(0, 0, 6, 4), obstacle(50, 50, 90, 90, negative=True), obstacle(20, 20, 25, 25)]
    assert score(obstacles=boxes).false_negatives == [Finding((20, 20, 25, 25), in_danger_zone=False)]


def test_a_false_blob_has_more_than_25_pixels_in_an_exhaustive_frame():
    blobs = (10, 10, 15, 15), (30, 10, 43, 12)
    assert false_boxes(*blobs) == [(30, 10, 43, 12)]
    assert false_boxes(*blobs, exhaustive=False) == []


def test_the_sky_masts_and_the_shore_hold_no_false_blobs():
    assert false_boxes((300, 0, 310, 80), horizon=100) == [(300, 50, 310, 80)]
    mast, boat = (300, 60, 310, 80), obstacle(290, 101, 320, 120)
    assert false_boxes(mast, horizon=100, obstacles=[boat]) == []
    assert false_boxes(mast, horizon=99, obstacles=[boat]) == [mast]
    assert false_boxes((50, 101, 60, 120), edges=[EDGE]) == [(50, 104, 60, 120)]


def test_a_blob_is_excused_with_rows_and_columns_crossed():
    # Rows 70:90, columns 60:90 are sky. The first box lies in rows 90:, columns 60:65.
    blob = (70, 60, 90, 65)
    assert false_boxes(blob, horizon=100, obstacles=[obstacle(55, 140, 65, 160)]) == []
    assert false_boxes(blob, horizon=100, obstacles=[obstacle(70, 140, 90, 160)]) == [blob]
    assert false_boxes(blob, horizon=100, obstacles=[obstacle(55, 150, 65, 160)]) == [blob]


@pytest.mark.parametrize(("width", "count"), [(30, 0), (73, 0), (75, 1), (97, 2), (200, 6)])
def test_a_wide_blob_counts_once_for_each_further_box_less_one(width, count):
    boxes = [obstacle(0, 200, 20, 210), obstacle(20, 200, 30, 210)]
    metrics = frame_metrics(score((0, 200, width, 210), obstacles=boxes))
    assert (metrics["tp"], metrics["fp"], metrics["fp_danger"]) == (2, count, count)


def test_a_blob_mostly_inside_one_box_is_not_false():
    box = [obstacle(100, 200, 150, 250)]
    assert false_boxes((96, 200, 106, 210), obstacles=box) == []
    assert false_boxes((95, 200, 105, 210), obstacles=box) == [(95, 200, 105, 210)]


def test_totals_sum_counts_and_average_the_edge_error_over_frames():
    near, far = obstacle(300, 250, 320, 270), obstacle(300, 20, 320, 40)
    scores = [
        score(near.box, (0, 0, 200, 100), edges=[EDGE], obstacles=[near, far]),
        score((100, 250, 120, 270), edges=[EDGE], obstacles=[far]),
        score(),
    ]
    assert total_metrics([frame_metrics(result) for result in scores]) == {
        **{"tp": 1, "fp": 1, "fn": 2, "precision": 0.5, "recall": 0.333333, "f1": 0.4},
        **{"tp_danger": 1, "fp_danger": 1, "fn_danger": 0},
        **{"precision_danger": 0.5, "recall_danger": 1, "f1_danger": 0.666667},
        **{"water_edge_error": 33.666667, "edge_robustness": 0.5},
    }


def test_totals_of_nothing_are_numbers():
    total = total_metrics([frame_metrics(score())])
    assert (total["precision"], total["recall"], total["f1"], total["edge_robustness"]) == (0, 0, 0, 1)
