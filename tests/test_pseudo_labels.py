import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.errors import InputError
from seascaffold.scaffolding.constraints import box_mask
from seascaffold.scaffolding.dense_labels import dense_labels
from seascaffold.scaffolding.features import FeatureFile, Features, write_features
from seascaffold.scaffolding.hulls import hull_prior, hull_shape
from seascaffold.scaffolding.pseudo_labels import class_probability, class_similarity, pseudo_labels
from seascaffold.settings.segmenter import PseudoLabels
from tests.scenes import partial_from

PAPER = PseudoLabels(
    beta_s=20,
    w=0.5,
    constrain_before_softmax=False,
    prediction_power=1,
    fill_side=0,
    consolidate=True,
    hull_bias=0,
    skyline=False,
)
NO_BOXES = np.zeros((0, 4), int)


def estimate(levels, prediction, partial, boxes, settings, image=None):
    return pseudo_labels(image, Features(levels, prediction), partial, boxes, settings)


def literal_pseudo_labels(features, prediction, partial, boxes):
    """Eqs. 4 to 7 as written, with each pixel taking the features of its cell."""
    stride = prediction.shape[1] // features.shape[1]
    consolidated = prediction * partial.allowed

    def similarity(mass):
        prototype = (mass * features.repeat(stride, 1).repeat(stride, 2)).sum((1, 2)) / mass.sum()
        cosine = np.einsum("c,cyx->yx", prototype, features)
        cosine /= np.linalg.norm(prototype) * np.linalg.norm(features, axis=0)
        return cv2.resize(cosine, mass.shape[::-1])

    insides = np.zeros((len(boxes), *prediction.shape[1:]), bool)
    for inside, (x0, y0, x1, y1) in zip(insides, boxes, strict=True):
        inside[y0:y1, x0:x1] = True
    dynamic = [np.where(inside, similarity(consolidated[OBSTACLE] * inside), -1) for inside in insides]
    static = similarity(consolidated[OBSTACLE] * ~insides.any(0))
    obstacle = np.where(insides.any(0), np.max(dynamic, axis=0), static)
    scores = np.exp(20 * np.stack([obstacle, similarity(consolidated[WATER]), similarity(consolidated[SKY])]))
    guess = 0.5 * scores / scores.sum(0) * partial.allowed
    return np.where(partial.allowed.sum(0) == 1, partial.certainty, guess)


@pytest.mark.parametrize("seed", range(5))
def test_pseudo_labels_equal_the_literal_equations(seed):
    random = np.random.default_rng(seed)
    features = random.normal(size=(5, 6, 8)).astype(np.float32)
    prediction = random.dirichlet(np.ones(3), (24, 32)).transpose(2, 0, 1).astype(np.float32)
    allowed = random.random((3, 24, 32)) < 0.7
    boxes = np.array([(2, 3, 15, 12), (10, 8, 20, 24), (25, 5, 27, 6)])  # two overlap; one is under a cell
    allowed[OBSTACLE, 5, 25:27] = True
    labels = estimate([features], prediction, partial_from(allowed), boxes, PAPER)
    expected = literal_pseudo_labels(features, prediction, partial_from(allowed), boxes)
    np.testing.assert_allclose(labels.certainty, expected, atol=1e-4)


def one_row(allowed, features, settings=PAPER, certainty=None):
    allowed = np.array(allowed, bool).T[:, None]
    partial = partial_from(allowed)
    if certainty:
        partial.certainty[OBSTACLE, 0, -1] = certainty
    # The last pixel is the one in question, and feeds no prototype.
    prediction = np.ones(allowed.shape, np.float32)
    prediction[:, :, -1] = 0
    levels = [np.array(features, np.float32).T[:, None]]
    return estimate(levels, prediction, partial, NO_BOXES, settings).certainty[:, 0, -1]


def test_a_pixel_that_looks_like_a_forbidden_class():
    scene = [*np.eye(3), (1, 0, 1)], [*np.eye(3), (0, 1, 0)]
    assert one_row(*scene) == pytest.approx([0, 0, 0], abs=1e-6)
    shared = PAPER.model_copy(update={"constrain_before_softmax": True})
    assert one_row(*scene, shared) == pytest.approx([0.25, 0, 0.25])


def test_near_an_edge_the_larger_certainty_stays():
    scene = [*np.eye(3), (1, 0, 1)], [*np.eye(3), (1, 0, 0)]
    assert one_row(*scene, certainty=0.6)[OBSTACLE] == pytest.approx(0.6)
    assert one_row(*scene, certainty=0.1)[OBSTACLE] == pytest.approx(0.5)


def test_a_class_without_mass_takes_no_part():
    assert one_row([(0, 1, 0), (1, 1, 0)], [(1, 0), (-1, 0)]) == pytest.approx([0, 0.5, 0])


def test_a_frame_without_any_prototype_gives_no_labels():
    similarity = class_similarity([np.ones((2, 2, 2), np.float32)], np.zeros((3, 4, 4), np.float32), NO_BOXES)
    assert (class_probability(similarity, 20) == 0).all()


def test_a_tiny_box_is_filled_and_a_larger_one_is_outlined():
    allowed = np.zeros((3, 8, 8), bool)
    allowed[WATER], allowed[OBSTACLE, :2, :2], allowed[OBSTACLE, 4:, 4:] = True, True, True
    everywhere_alike = [np.ones((1, 2, 2), np.float32)], np.ones((3, 8, 8), np.float32)
    boxes, settings = np.array([(0, 0, 2, 2), (4, 4, 8, 8)]), PAPER.model_copy(update={"fill_side": 3})
    certainty = estimate(*everywhere_alike, partial_from(allowed), boxes, settings).certainty
    assert certainty[:, 1, 1] == pytest.approx([0.5, 0, 0])
    assert certainty[:, 5, 5] == pytest.approx([0.25, 0.25, 0])


def test_prediction_power_sharpens_the_prediction():
    random = np.random.default_rng(0)
    features, prediction = random.random((4, 4, 4), np.float32), random.random((3, 8, 8), np.float32)
    partial, settings = (
        partial_from(np.ones((3, 8, 8), bool)),
        PAPER.model_copy(update={"prediction_power": 2}),
    )
    sharpened = estimate([features], prediction, partial, NO_BOXES, settings)
    expected = estimate([features], prediction**2 / (prediction**2).sum(0), partial, NO_BOXES, PAPER)
    np.testing.assert_allclose(sharpened.certainty, expected.certainty, atol=1e-5)


def test_without_features_the_prediction_is_the_estimate():
    allowed, prediction = (
        np.array([1, 0, 1], bool).reshape(3, 1, 1),
        np.float32([0.2, 0.5, 0.3]).reshape(3, 1, 1),
    )
    labels = estimate([], prediction, partial_from(allowed), NO_BOXES, PAPER)
    assert labels.certainty.ravel() == pytest.approx([0.1, 0, 0.15])


def test_without_consolidation_a_forbidden_class_is_taught():
    scene = [*np.eye(3), (1, 0, 1)], [*np.eye(3), (0, 1, 0)]
    unconstrained = PAPER.model_copy(update={"consolidate": False})
    assert one_row(*scene, unconstrained) == pytest.approx([1 / 6] * 3)


def test_the_skyline_overrules_the_features_only_if_set():
    image, allowed = np.full((64, 32, 3), 150, np.uint8), np.ones((3, 64, 32), bool)
    image[40:], allowed[WATER] = 90, False
    all_shore = np.float32([1, 0, 0]).reshape(3, 1, 1)
    for skyline, top in [(False, OBSTACLE), (True, SKY)]:
        settings = PAPER.model_copy(update={"skyline": skyline})
        classes = estimate([], all_shore, partial_from(allowed), NO_BOXES, settings, image).classes
        assert classes[[0, -1], 16].tolist() == [top, OBSTACLE]


def test_the_hull_prior_by_hand():
    bulge = np.array([-0.3, 1 - 1 / 16 - 16 / 81, 1 - 1 / 16, 1 - 1 / 16 - 16 / 81])
    assert hull_shape(2, 4)[:, 0] == pytest.approx(bulge + 0.8 * np.array([-0.75, -0.25, 0.25, 0.75]))


def test_a_hull_stands_out_from_the_water_in_its_own_rows():
    # The water darkens towards the boat, so that the hull has the colour of the water far away.
    image = np.broadcast_to(np.linspace(200, 60, 96).astype(np.uint8)[:, None, None], (96, 128, 3)).copy()
    image[60:80, 44:84], boxes = 180, np.array([(40, 30, 88, 80)])
    prior = hull_prior(image, ~box_mask(boxes, (96, 128)), boxes)
    assert prior[62:78, 46:82].min() > 0.5 > 0 > prior[30:50, 40:88].max()
    assert not prior[:, 88:].any()


def test_dense_labels_leave_out_the_hull_and_the_unknown():
    labels = dense_labels(np.array([[SKY, 4, WATER]]), hull=np.array([[False, False, True]]))
    assert labels.certainty[:, 0].T.tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert labels.allowed[:, 0].T.tolist() == [[0, 0, 1], [1, 1, 1], [0, 0, 0]]


def test_levels_are_averaged():
    random = np.random.default_rng(0)
    fine, coarse, mass = (random.random(shape, np.float32) for shape in [(4, 4, 4), (6, 2, 2), (3, 8, 8)])
    apart = [class_similarity([level], mass, NO_BOXES) for level in (fine, coarse)]
    np.testing.assert_allclose(class_similarity([fine, coarse], mass, NO_BOXES), np.mean(apart, 0), rtol=1e-5)


def test_features_survive_their_file_and_need_room(tmp_path, monkeypatch):
    features = Features([np.full((2, 4, 4), 1.5), np.full((3, 2, 2), -2.0)], np.full((3, 8, 8), 0.25))
    write_features(tmp_path / "features.h5", [("a", features)], 1)
    stored = FeatureFile(tmp_path / "features.h5")["a"]
    assert [level.tolist() for level in stored.levels] == [level.tolist() for level in features.levels]
    assert stored.prediction.tolist() == features.prediction.tolist()

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10_000))
    with pytest.raises(InputError, match=r"features\.levels"):
        write_features(tmp_path / "more.h5", [("a", features)], 100)
