import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.geometry.horizon import Horizon
from seascaffold.scaffolding.constraints import allowed_classes, find_regions, pixel_boxes
from seascaffold.scaffolding.labels import LabelFile, write_labels
from seascaffold.scaffolding.partial_labels import partial_labels
from seascaffold.settings.segmenter import PartialLabels

SIZE = (512, 384)
PAPER = PartialLabels(beta_w=0.5, theta_w=12)


def annotated(edges=(), boxes=(), size=SIZE):
    return Annotation(size, [np.array(edge, float) for edge in edges], np.array(boxes, float).reshape(-1, 4))


def straight(left, right, band=0):
    return Horizon(np.array([left, right]) / 384, np.full(2, band / 384))


def label(annotation, horizon, size=SIZE, hull=None):
    hull = np.zeros(size[::-1], bool) if hull is None else hull
    return partial_labels(find_regions(annotation, horizon, size), annotation, hull, PAPER)


def allowed_at(labels, x, y):
    return set(np.flatnonzero(labels.allowed[:, y, x]))


@pytest.mark.parametrize(
    ("x", "y", "classes"),
    [
        (400, 20, {SKY}),
        (400, 98, {WATER, SKY}),  # in the horizon's band
        (400, 300, {WATER}),
        (100, 20, {OBSTACLE, SKY}),
        (100, 119, {OBSTACLE}),  # below the horizon and above the edge
        (100, 120, {WATER}),
        (199, 110, {OBSTACLE}),
        (200, 110, {WATER}),  # past the edge's end
        (310, 60, {OBSTACLE, SKY}),
        (310, 100, {OBSTACLE, WATER, SKY}),
        (310, 140, {OBSTACLE, WATER}),
    ],
)
def test_constraints_in_each_region(x, y, classes):
    labels = label(annotated([[(0, 120), (200, 120)]], [(300, 50, 350, 150)]), straight(100, 100, band=4))
    assert allowed_at(labels, x, y) == classes
    assert labels.certainty[:, y, x].tolist() == [float(classes == {c}) for c in range(3)]


def test_certainty_decays_above_an_edge_and_ends_at_theta():
    column = label(annotated([[(0, 102), (512, 102)]]), straight(100, 100)).certainty[OBSTACLE, :, 250]
    assert column[100:103].tolist() == [1, 1, 0]
    assert column[99:89:-1] == pytest.approx(np.exp(-0.5 * np.arange(2, 12)))
    assert not column[:90].any()


def test_distances_scale_with_the_working_size():
    labels = label(annotated([[(0, 100), (512, 100)]]), straight(100, 100), size=(1024, 768))
    assert labels.certainty[OBSTACLE, 199 - 8, 500] == pytest.approx(np.exp(-0.5 * 4))


@pytest.mark.parametrize("size", [SIZE, (512, 192)])
def test_above_an_edge_is_perpendicular_to_a_rolled_horizon(size):
    # The horizon falls by 1 in 2, so 100 px up from the edge the region has moved 50 px to the right.
    regions = find_regions(annotated([[(200, 250), (240, 270)]]), straight(100, 356), size)
    columns = np.flatnonzero(regions.above_edge[150 * size[1] // 384])
    assert (columns[0], columns[-1]) == pytest.approx((250, 299), abs=1)


def test_a_shore_across_a_rolled_frame_leaves_no_wedge_of_sky():
    regions = find_regions(annotated([[(0, 110), (512, 210)]]), straight(100, 200), SIZE)
    assert regions.above_edge[:100].all()
    assert regions.below_edge[220:].all()


def test_above_wins_where_two_edges_disagree():
    labels = label(annotated([[(0, 120), (512, 120)], [(300, 200), (100, 200)]]), straight(100, 100))
    assert allowed_at(labels, 200, 150) == {OBSTACLE}
    assert allowed_at(labels, 50, 150) == {WATER}


def test_the_annotation_wins_over_a_wrong_horizon_and_is_counted():
    regions = find_regions(annotated([[(100, 90), (200, 90)]]), straight(100, 100), SIZE)
    assert regions.conflicts.sum() == 100 * 10
    assert allowed_classes(regions)[:, 95, 150].tolist() == [False, True, False]


def test_without_a_horizon_only_edges_tell_water_from_sky():
    labels = label(annotated([[(0, 120), (200, 120)]]), None)
    assert allowed_at(labels, 400, 300) == {WATER, SKY}
    assert allowed_at(labels, 100, 300) == {WATER}


def test_the_hull_has_no_label():
    hull = np.zeros((384, 512), bool)
    hull[110:] = True
    labels = label(annotated([[(0, 120), (512, 120)]]), straight(115, 115), hull=hull)
    assert not labels.certainty[:, 110:].any()
    assert not labels.allowed[:, 110:].any()


def test_a_box_smaller_than_a_pixel_keeps_one():
    assert pixel_boxes(np.array([[3.6, 2.0, 3.9, 4.4]])).tolist() == [[3, 2, 4, 4]]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.floats(-50, 560), st.floats(-50, 430)), min_size=2, max_size=6), st.data())
def test_any_edge_leaves_a_class_and_reads_the_same_backwards(edge, data):
    horizon = straight(data.draw(st.floats(0, 384)), data.draw(st.floats(0, 384)), band=3)
    forwards, backwards = (label(annotated([points]), horizon, (128, 96)) for points in (edge, edge[::-1]))
    assert forwards.allowed.any(axis=0).all()
    assert not forwards.certainty[~forwards.allowed].any()
    assert (forwards.allowed == backwards.allowed).all()


def test_labels_survive_their_file(tmp_path):
    labels = label(annotated([[(0, 102), (512, 102)]]), straight(100, 100))
    write_labels(tmp_path / "labels.h5", [("fjörd/0 1", labels)])
    stored = LabelFile(tmp_path / "labels.h5")["fjörd/0 1"]
    assert (stored.allowed == labels.allowed).all()
    assert np.abs(stored.certainty - labels.certainty).max() <= 0.5 / 255
