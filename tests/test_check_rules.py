"""Each rule, on geometry worked out by hand. Frames are 1024x768, so the rules' unit is two pixels."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from seascaffold.checking.boxes import check_boxes
from seascaffold.checking.columns import X, edge_rows
from seascaffold.checking.copies import check_copies
from seascaffold.checking.findings import Finding, Kind, worst_first
from seascaffold.checking.likeness import NEAR_COPY, likeness, near_copies, signature
from seascaffold.checking.rules import check_scene
from seascaffold.checking.scene import Scene
from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.index import FrameInfo
from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon
from tests.tiny_dataset import noise

SIZE = (1024, 768)
SHORE, HEADLAND = [(0, 402), (1024, 402)], [(0, 402), (400, 402)]


def line(left, right=None, band=7, estimated=False):
    return Horizon(np.array([left, right or left]) / 768, np.full(2, band / 768), estimated)


def drawn(*edges, boxes=()):
    return Annotation(SIZE, [np.array(edge, float) for edge in edges], np.reshape(boxes, (-1, 4)))


def index_of(names, split="train"):
    return {name: FrameInfo(split, SIZE, Path(), name) for name in names}


def findings(frames):
    """From (annotation, horizon, the image's horizon) by name."""
    annotations, horizons, seen = ({name: each[part] for name, each in frames.items()} for part in range(3))
    return worst_first(check_scene(Scene(index_of(frames), annotations, horizons, seen.get), {}))


def outcome(found):
    return {(finding.kind.name, finding.stops) for finding in found}


def test_the_lowest_edge_counts_whichever_way_it_runs():
    rows = edge_rows(drawn([(512, 100), (0, 356), (0, 0)], [(256, 200), (768, 200)]))
    assert rows[:48] == pytest.approx(np.maximum(178 - X[:48] / 2, 100))
    assert np.isnan(rows[48:]).all()


@pytest.mark.parametrize(
    ("edge", "horizon", "seen", "expected"),
    [
        (SHORE, line(400), line(300), set()),
        (SHORE, line(414), line(400), set()),
        (SHORE, line(386), line(400), set()),
        (SHORE, line(430), None, {("water_above_horizon", False)}),
        (SHORE, line(450), None, {("water_above_horizon", True)}),
        (SHORE, line(450, band=40), None, set()),
        (SHORE, line(450, estimated=True), None, {("water_above_horizon", False)}),
        (SHORE, line(355, 445), None, {("water_above_horizon", True)}),
        (HEADLAND, line(350), line(400), {("horizon_off_image", True)}),
        (HEADLAND, line(350), line(350), set()),  # a near pier, with the open sea beyond
        (SHORE, line(350), line(400), {("horizon_off_image", False)}),  # or a canal
        (SHORE, line(350), None, {("horizon_off_edge", False)}),
        (HEADLAND, line(355, 445), None, {("horizon_off_edge", False)}),
        (None, line(350), line(400, band=28), {("horizon_off_image", True)}),
        (None, line(350), line(400, band=60), set()),
    ],
)
def test_a_horizon_against_its_edge_and_its_image(edge, horizon, seen, expected):
    annotation = drawn(edge) if edge else drawn()
    assert outcome(findings(dict.fromkeys("abc", (annotation, horizon, seen)))) == expected


@pytest.mark.parametrize(
    ("faulty", "sound", "voyage", "stops"),
    [(2, 0, "a", False), (3, 147, "a", True), (3, 148, "a", False), (3, 148, "b", True)],
)
def test_gross_faults_stop_from_three_frames_and_a_fiftieth_of_a_voyage(faulty, sound, voyage, stops):
    frames = {f"a/{number}": (drawn(SHORE), line(450), None) for number in range(faulty)}
    frames |= {f"{voyage}/s{number}": (drawn(SHORE), line(400), None) for number in range(sound)}
    found = findings(frames)
    assert [each.stops for each in found] == [stops] * faulty
    assert found[0].detail == "the water reaches 48 px above the horizon"


@pytest.mark.parametrize(
    ("box", "horizon", "expected"),
    [
        ((10, 20, 50, 390), line(400), set()),
        ((10, 20, 50, 370), line(400), {("box_in_sky", False)}),
        ((10, 20, 50, 100), line(400), {("box_in_sky", True)}),
        ((10, 20, 50, 100), line(400, estimated=True), {("box_in_sky", False)}),
        ((10, 20, 1000, 310), line(500, 300), set()),
        ((10, 20, 50, 768), line(900), set()),
    ],
)
def test_a_box_in_the_sky_for_either_model(box, horizon, expected):
    assert outcome(findings(dict.fromkeys("abc", (drawn(boxes=box), horizon, None)))) == expected
    for scores, found in ((None, expected), (np.ones(1), set())):
        frames = dict.fromkeys("abc", FrameBoxes(np.array([box], float), np.zeros(1, int), scores=scores))
        assert outcome(check_boxes(index_of("abc"), dict.fromkeys("abc", horizon), ["boat"], frames)) == found


def test_a_low_horizon_is_not_blamed_on_the_boats():
    frame = drawn(SHORE, boxes=(10, 380, 50, 404)), line(450), None
    assert outcome(findings(dict.fromkeys("abc", frame))) == {("water_above_horizon", True)}


@pytest.mark.parametrize(("empty", "expected"), [(4, []), (5, [("empty_ending", "a/1")])])
def test_empty_entries_that_end_a_voyage(empty, expected):
    annotations = {"a/0": drawn(SHORE)} | {f"a/{n + 1}": drawn() for n in range(empty)} | {"b/0": drawn()}
    found = check_scene(Scene(index_of([*annotations, "b/1"]), annotations, {}, {}.get), {})
    assert [(each.kind.name, each.frame) for each in found] == [("unreviewed", "b/1"), *expected]


@pytest.mark.parametrize(
    ("likenesses", "stops"),
    [([0.95, 0.8], [True, False]), ([0.8] * 3, [False] * 3), ([0.8] * 4, [True] * 4)],
)
def test_near_copies_stop_when_they_are_the_same_picture_or_a_fifth_of_validation(likenesses, stops):
    index = index_of(["t"]) | index_of(map(str, range(20)), "val")
    twins = {str(number): ("t", value) for number, value in enumerate(likenesses)}
    assert [each.stops for each in check_copies(index, twins)] == stops


def test_errors_come_first_then_causes_then_the_larger():
    sky, axes = Finding(Kind.box_in_sky, "a", "", 1, True), Finding(Kind.imu_axes, "b", "", 0, True)
    small, large = (Finding(Kind.near_copy, str(size), "", size) for size in (1, 2))
    assert worst_first([small, sky, large, axes, sky]) == [axes, sky, large, small]
    assert [each.stops for each in worst_first([sky, axes], ["imu_axes"])] == [True, False]
    with pytest.raises(InputError, match="'unreadable' cannot be accepted"):
        worst_first([], ["unreadable"])


def test_copies_are_found_among_strangers_that_share_their_sky_and_sea():
    def seascape(seed):
        texture = cv2.resize(noise(seed, (40, 30)), (256, 192), interpolation=cv2.INTER_CUBIC) // 8
        return texture + np.repeat([200, 40], 96).astype(np.uint8)[:, None, None]

    known = np.array([signature(seascape(seed)) for seed in range(50)])
    queries = [seascape(7)[::2, ::2] // 2, seascape(99), np.roll(seascape(30), (4, -7), (0, 1))]
    matches = near_copies(np.array([signature(image) for image in queries]), known)
    assert [match[:2] for match in matches] == [(0, 7), (2, 30)]
    assert likeness(signature(np.zeros((9, 9, 3), np.uint8)), known[0]) < NEAR_COPY
