import numpy as np
import pytest

from seascaffold.datasets.classes import OBSTACLE, SKY, WATER
from seascaffold.scaffolding.skyline import LEAST_SHORE, draw_skyline, snap_to_contours, sure_sides
from tests.scenes import partial_from


def obstacles(image, allowed, resembled):
    """The obstacle mask after the skyline, when all features resemble one class."""
    partial = partial_from(allowed)
    probability = np.eye(3, dtype=np.float32)[resembled, :, None, None] * allowed
    draw_skyline(image, probability, partial, np.zeros((0, 4), int))
    return np.maximum(probability, partial.certainty)[OBSTACLE] > 0.5


def flat_shore(edge, shape=(64, 48)):
    """An image without contours, and the classes allowed around a water edge on the horizon."""
    allowed = np.zeros((3, *shape), bool)
    allowed[OBSTACLE, :edge], allowed[SKY, :edge], allowed[WATER, edge:] = True, True, True
    return np.full((*shape, 3), 150, np.uint8), allowed


def test_haze_that_resembles_the_shore_is_sky_above_its_contour():
    image, allowed = flat_shore(64)
    image[40:, :24], image[50:, 24:] = 90, 90
    obstacle = obstacles(image, allowed, OBSTACLE)
    assert obstacle.argmax(axis=0)[[2, 45]] == pytest.approx([38, 48], abs=2)
    assert not obstacle[:36].any()


def test_an_outline_moves_up_to_a_faint_hill_and_down_between_masts():
    image = np.full((80, 96, 3), 200, np.uint8)
    image[45:, :48], image[60:, 48:] = 196, 60
    image[30:60, 66], image[30:60, 72] = 60, 60
    rough, may_be_sky = np.zeros((2, 80, 96), bool)
    rough[60:], rough[30:60, 66:73], may_be_sky[:70] = True, True, True
    tops = snap_to_contours(image, *sure_sides(rough, may_be_sky)).argmax(axis=0)
    assert tops[[10, 69, 85]] == pytest.approx([45, 60, 60], abs=1)


def test_a_near_wall_is_whole_though_its_upper_part_resembles_sky():
    image, allowed = flat_shore(85, (96, 32))
    image[:20], allowed[SKY, 70:] = 220, False
    assert obstacles(image, allowed, SKY).argmax(axis=0) == pytest.approx(20, abs=1)


def test_a_shore_without_any_contour_keeps_its_foot():
    obstacle = obstacles(*flat_shore(40), SKY)
    assert obstacle[40 - LEAST_SHORE : 40].all()
    assert not obstacle[:20].any()
