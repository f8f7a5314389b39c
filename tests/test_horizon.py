import itertools

import cv2
import numpy as np
import pytest
import yaml

from seascaffold.geometry.attitude import attitude_at, down_in_camera, rotation_from_angles
from seascaffold.geometry.camera import Camera
from seascaffold.geometry.horizon import horizon_from_gravity, horizon_from_mask
from tests.shared_data import DATA, needs_real_data

PINHOLE = Camera.from_field_of_view((400, 300), 90)  # a focal length of 200
WIDE = Camera(
    (1280, 720),
    np.array([[700, 0, 650], [0, 705, 350], [0, 0, 1.0]]),
    np.array([-0.25, 0.06, 1e-3, -1e-3, 0]),
)
CENTRES = np.arange(400) + 0.5


def tan(degrees):
    return np.tan(np.radians(degrees))


def horizon(camera, attitude, mounting=(0, 0, 0), band=2):
    down = down_in_camera(rotation_from_angles(*attitude), rotation_from_angles(*mounting))
    return horizon_from_gravity(camera, down, band)


def matrix(roll, pitch, yaw=0):
    """Body to parent, written out so that it shares nothing with the library."""
    (cr, cp, cy), (sr, sp, sy) = (
        np.cos(np.radians([roll, pitch, yaw])),
        np.sin(np.radians([roll, pitch, yaw])),
    )
    about_x = np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]])
    about_y = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    about_z = np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]])
    return about_z @ about_y @ about_x


def error_against_opencv(camera, attitude, mounting=(0, 0, 0), reach=60):
    bearings = np.radians(np.linspace(-reach, reach, 601))
    level = np.column_stack([np.cos(bearings), np.sin(bearings), 0 * bearings])
    right_down_ahead = (level @ matrix(*attitude) @ matrix(*mounting))[:, [1, 2, 0]].copy()
    points, _ = cv2.projectPoints(
        right_down_ahead, np.zeros(3), np.zeros(3), camera.matrix, camera.distortion
    )
    points = points[:, 0] + 0.5
    x, y = points[((points > 0.5) & (points < np.subtract(camera.size, 0.5))).all(axis=1)].T
    assert len(x) > 100
    rows = horizon(camera, attitude, mounting).rows(camera.size)
    return np.abs(np.interp(x, np.arange(len(rows)) + 0.5, rows) - y).max()


@pytest.mark.parametrize("pitch", [-60, -10, 0, 10, 60])
def test_bow_up_lowers_the_horizon_even_out_of_view(pitch):
    assert horizon(PINHOLE, (0, pitch)).rows(PINHOLE.size) == pytest.approx(150 + 200 * tan(pitch))


@pytest.mark.parametrize("roll", [-50, -10, 10, 50])
def test_starboard_down_lifts_the_right_end(roll):
    assert horizon(PINHOLE, (roll, 0)).rows(PINHOLE.size) == pytest.approx(150 - (CENTRES - 200) * tan(roll))


def test_a_camera_facing_starboard_looks_down_when_starboard_dips():
    assert horizon(PINHOLE, (10, 0), (0, 0, 90)).rows(PINHOLE.size) == pytest.approx(150 - 200 * tan(10))


@pytest.mark.parametrize(("pitch", "water"), [(-90, True), (-80, True), (80, False), (90, False)])
def test_a_camera_facing_down_sees_only_water_and_one_facing_up_none(pitch, water):
    assert (horizon(WIDE, (0, pitch)).below((64, 36)) == water).all()


def test_the_band_is_an_angle():
    expected = 200 * tan(3) * np.hypot(1, (CENTRES - 200) / 200)
    assert horizon(PINHOLE, (0, 0), band=3).band_rows(PINHOLE.size) == pytest.approx(expected, abs=0.01)
    assert not horizon(PINHOLE, (5, 5), band=0).band.any()


@pytest.mark.parametrize("signs", list(itertools.product([-1, 1], repeat=5)))
def test_agrees_with_opencv_for_every_sign(signs):
    roll, pitch, *mounting = np.multiply(signs, [12, 9, 3, 5, 15])
    assert error_against_opencv(WIDE, (roll, pitch), mounting) < 0.25


@needs_real_data
def test_agrees_with_opencv_on_a_real_wide_lens():
    info = yaml.safe_load((DATA / "formats/calibration/ros_camera_info_1920x1080.yaml").read_text())
    intrinsics = np.reshape(info["camera_matrix"]["data"], (3, 3))
    camera = Camera((1920, 1080), intrinsics, np.array(info["distortion_coefficients"]["data"]))
    for attitude in itertools.product([-25, -10, 0, 10, 25], [-20, -10, 0, 10, 20]):
        assert error_against_opencv(camera, attitude, reach=65) < 0.25


def test_a_lens_model_that_folds_in_the_corners_is_right_where_it_holds():
    folding = Camera(WIDE.size, WIDE.matrix, np.array([-0.16, 0, 0, 0, 0]))
    assert error_against_opencv(folding, (22, 0), reach=45) < 0.25
    assert (np.diff(horizon(folding, (22, 0)).heights) < 0).all()


@pytest.mark.parametrize(("middle", "slope"), [(140.3, 0.031), (20.2, 0.33), (280.6, 0.41), (150, -1.13)])
def test_a_mask_gives_its_line_to_a_fraction_of_a_pixel_also_beyond_the_frame(middle, slope):
    line = middle + slope * (CENTRES - 200)
    found = horizon_from_mask(np.arange(300)[:, None] + 0.5 > line, 90, 2)
    assert found.rows((400, 300)) == pytest.approx(line, abs=0.1)


@pytest.mark.parametrize("attitude", [(5, 12), (0, -27), (20, 18)])
def test_a_mask_keeps_a_curved_horizon(attitude):
    truth = horizon(WIDE, attitude)
    found = horizon_from_mask(truth.below(WIDE.size), 90, 2)
    assert found.rows(WIDE.size).clip(0, 720) == pytest.approx(truth.rows(WIDE.size).clip(0, 720), abs=0.5)


def test_a_mask_has_the_band_of_its_attitude():
    truth = horizon(PINHOLE, (8, -12))
    assert horizon_from_mask(truth.below(PINHOLE.size), 90, 2).band == pytest.approx(truth.band, rel=0.01)


@pytest.mark.parametrize("water", [False, True])
def test_a_mask_may_have_no_horizon_in_view(water):
    assert (horizon_from_mask(np.full((30, 40), water), 90, 2).below((80, 60)) == water).all()


def test_attitude_is_interpolated_the_short_way_and_never_across_gaps():
    log = rotation_from_angles(0, 0, [170, -170, 0, 40])
    covered, attitude = attitude_at(
        np.array([-0.1, 0.25, 1, 3, 5, 5.5, 6, 6.1]), np.array([0.0, 1, 5, 6]), log, 1
    )
    assert covered.tolist() == [False, True, True, False, True, True, True, False]
    assert attitude.as_euler("ZYX", degrees=True)[:, 0] == pytest.approx([175, -170, 0, 20, 40])
