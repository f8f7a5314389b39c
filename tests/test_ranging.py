import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from benchmarks.ranging import demo_views, near_obstacles
from seascaffold.datasets.demo.rig import demo_camera
from seascaffold.deployment.outlines import find_outlines, find_water_edges
from seascaffold.deployment.prediction import Obstacle
from seascaffold.geometry.attitude import camera_to_world, down_in_camera, rotation_from_angles
from seascaffold.geometry.camera import Camera
from seascaffold.geometry.horizon import horizon_from_gravity
from seascaffold.geometry.ranging import Viewpoint, gravity_from_horizon, water_range


def test_a_level_camera_ranges_by_similar_triangles():
    camera = Camera.from_field_of_view((200, 100), 90)  # a focal length of 100
    view = Viewpoint(camera, (200, 100), Rotation.identity(), np.array([0, 1, 0]))
    points = np.array([(100, 60), (200, 60), (100, 50.01), (100, 40)])
    np.testing.assert_allclose(water_range(view.dips(points), 2), [20, 20 * 2**0.5, np.nan, np.nan])
    np.testing.assert_allclose(view.bearings(points), [0, 45, 0, 0], atol=1e-9)


@pytest.mark.parametrize("yaw", [0, 20, 90, -170])
def test_a_projected_point_is_found_again_however_boat_and_camera_lie(yaw):
    rng, camera = np.random.default_rng(0), demo_camera((512, 384))
    for _ in range(10):
        attitude = rotation_from_angles(*rng.uniform(-10, 10, 2), 130)
        mounting = rotation_from_angles(*rng.uniform(-4, 4, 2), yaw)
        distance, bearing = rng.uniform(8, 90), yaw + rng.uniform(-9, 9)
        place = distance * np.exp(1j * np.radians(130 + bearing))
        point = camera.project(camera_to_world(attitude, mounting).inv().apply([place.real, place.imag, 1.5]))
        down = down_in_camera(attitude, mounting)

        doubled = Viewpoint(camera, (1024, 768), mounting, down)
        assert doubled.bearings(2 * point) == pytest.approx(bearing, abs=1e-3)
        assert water_range(doubled.dips(2 * point), 1.5) == pytest.approx(distance, rel=1e-3)
        horizon = horizon_from_gravity(camera, down, 0.5)
        np.testing.assert_allclose(gravity_from_horizon(camera, horizon), down, atol=1e-4)


def test_the_demos_ranges_are_within_a_tenth_out_to_30_metres():
    errors = []
    for view, rig, attitude in demo_views(3, range(3, 31, 6)):
        _, locator = rig.orient(view.image, attitude, None)
        outlines = list(find_outlines(view.mask == 0))
        for seen, in_full_view in near_obstacles(view):
            if in_full_view:
                foot = min(outlines, key=lambda found: np.abs(found.box - seen.box)[[0, 2, 3]].sum()).foot
                for found in (locator.obstacle(Obstacle("", seen.box), end) for end in (foot, None)):
                    assert found.least_range < seen.range
                    errors.append((found.range / seen.range - 1, found.bearing - seen.bearing))
    assert len(errors) > 20
    assert (np.abs(errors).max(axis=0) < (0.1, 1)).all()


@pytest.mark.parametrize("slope", [0, 0.2, -0.2])
def test_a_boat_that_touches_the_shore_is_an_obstacle_of_its_own(slope):
    y, x = np.mgrid[:150, :200]
    below_shore = y - 70 - slope * (x - 100)
    shore = (below_shore < 0) & (below_shore > -20)
    assert len(list(find_outlines(shore))) == 1
    boat, land = find_outlines(shore | (abs(x - 100) <= 10) & (y > 60) & (y < 80))
    assert boat.box[[0, 2, 3]].tolist() == [90, 111, 80]
    np.testing.assert_allclose(land.foot[:, 1], 70 + slope * (x[0] - 100), atol=1.01)


def test_a_buoy_in_enclosed_water_is_found_and_the_water_is_not():
    mask = np.ones((40, 40), bool)
    mask[5:35, 5:35] = False
    mask[20:22, 10:13] = True
    assert sorted(found.box.tolist() for found in find_outlines(mask)) == [[0, 0, 40, 40], [10, 20, 13, 22]]
    assert not list(find_outlines(np.zeros((4, 4), bool)))


def test_the_water_edge_is_where_an_obstacle_ends_the_water():
    classes = np.full((30, 40), 1, np.uint8)
    classes[:10] = 2
    classes[5:12, 20:] = classes[20:25, 5:10] = 0
    assert [edge.tolist() for edge in find_water_edges(classes)] == [[[20.5, 12], [39.5, 12]]]
