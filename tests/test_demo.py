import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import yaml

from seascaffold.datasets.classes import OBSTACLE, PALETTE, SKY, UNKNOWN, WATER
from seascaffold.datasets.demo.render import render
from seascaffold.datasets.demo.rig import demo_camera
from seascaffold.datasets.demo.write import demo_voyages, write_demo
from seascaffold.datasets.images import read_image, read_mask, write_image
from seascaffold.datasets.mods import read_mods
from seascaffold.evaluation.mods import evaluate_mods
from seascaffold.geometry.attitude import camera_to_world, down_in_camera, rotation_from_angles

TINY = {"size": (128, 96), "voyages": 3, "frames_per_voyage": 4, "test_sequences": 1}
CAMERA = demo_camera((512, 384))


def write(folder, seed=0, **changes):
    write_demo(folder / "dataset", folder / "benchmark", seed=seed, **TINY | changes)
    return folder


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def full_size(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full_size")
    return write(folder, size=CAMERA.size, voyages=2, frames_per_voyage=5, test_sequences=2)


@pytest.fixture(scope="module")
def views():
    voyages = demo_voyages(1, CAMERA, 4)
    return [(voyage, rig, t, render(voyage, rig, t)) for voyage, rig in voyages for t in (-7, 3, 14.5, 3600)]


def pixel_rays(size):
    return demo_camera(size).rays(np.stack(np.meshgrid(*map(np.arange, size)), axis=-1) + 0.5)


def on_the_water(points, voyage, rig, time):
    """Where image points meet the water, as metres north + i east of the camera."""
    to_world = camera_to_world(
        rotation_from_angles(*voyage.track.angles(time)), rotation_from_angles(*rig.mounting)
    )
    north, east, down = to_world.apply(rig.camera.rays(np.asarray(points))).T
    return (north + 1j * east) / down


def benchmark_frames(folder):
    """Each frame's record, with the voyage, rig and time that it shows."""
    sequences = json.loads((folder / "benchmark/mods.json").read_text())["dataset"]["sequences"]
    voyages = demo_voyages(0, CAMERA, len(sequences), for_benchmark=True)
    for sequence, (voyage, rig) in zip(sequences, voyages, strict=True):
        for number, frame in enumerate(sequence["frames"], 1):
            yield sequence["path"].split("/")[1], frame, voyage, rig, 3.0 * number


def test_the_seed_decides_every_byte(tiny, tmp_path):
    assert contents(write(tmp_path / "same")) == contents(tiny)
    ours, other = contents(tiny), contents(write(tmp_path / "other", seed=1))
    assert all(ours[path] != other[path] for path in ours if path.suffix == ".jpg")


def test_no_frame_is_in_two_places(tiny):
    frames = [path.read_bytes() for path in tiny.rglob("*.jpg")]
    assert len(set(frames)) == len(frames) == 16


def test_the_last_voyage_is_for_validation(tiny):
    tables = [path.read_text().splitlines() for path in sorted(tiny.glob("dataset/*/frames.csv"))]
    assert [{row.split(",")[2] for row in table[1:]} for table in tables] == [{"train"}, {"train"}, {"val"}]
    assert read_image(tiny / "dataset/voyage-02/frames" / tables[2][1].split(",")[0]).shape == (96, 128, 3)


def test_checked_frames_are_spread_over_the_training_voyages(tiny):
    assert (tiny / "dataset/checked.txt").read_text().split() == ["voyage-00/0002", "voyage-01/0002"]


def test_the_hull_is_unknown(tiny):
    hull = read_mask(tiny / "dataset/voyage-00/hull.png") > 0
    assert hull[-1, 64]
    assert np.array_equal(read_mask(tiny / "dataset/voyage-00/masks/0002.png") == UNKNOWN, hull)
    assert not (tiny / "dataset/voyage-01/hull.png").exists()
    assert UNKNOWN not in read_mask(tiny / "dataset/voyage-01/masks/0002.png")


def test_the_imu_log_and_calibration_part_water_from_sky(full_size):
    rays = pixel_rays(CAMERA.size)
    for voyage in full_size.glob("dataset/*/"):
        log = np.genfromtxt(voyage / "imu.csv", delimiter=",", names=True)
        mounting = rotation_from_angles(
            **yaml.safe_load((voyage / "calibration.yaml").read_text())["mounting"]
        )
        for name, time, _ in np.loadtxt(voyage / "frames.csv", str, delimiter=",", skiprows=1):
            tilt = (np.interp(float(time), log["time"], log[angle]) for angle in ("roll", "pitch"))
            degrees_down = np.degrees(rays @ down_in_camera(rotation_from_angles(*tilt), mounting))
            mask = read_mask(voyage / "masks" / name.replace("jpg", "png"))
            assert degrees_down[mask == WATER].min() > -0.2
            assert degrees_down[mask == SKY].max() < 0.2


def test_annotations_agree_with_the_dense_masks(full_size):
    boxes = edge_columns = 0
    for voyage in full_size.glob("dataset/*/"):
        for name, annotation in json.loads((voyage / "annotations.json").read_text()).items():
            mask = read_mask(voyage / "masks" / name.replace("jpg", "png"))
            for x0, y0, x1, y1 in (obstacle["box"] for obstacle in annotation["obstacles"]):
                inside = mask[y0:y1, x0:x1] == OBSTACLE
                assert all(side.any() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))
                boxes += 1
            for x0, y0, x1, y1 in (obstacle["box"] for obstacle in annotation["obstacles"]):
                mask[y0:y1, x0:x1] = UNKNOWN
            for x, y in map(np.transpose, annotation["water_edges"]):
                for column in range(int(x[0]) + 4, int(x[-1]) - 4):
                    row = round(np.interp(column + 0.5, x, y))
                    assert WATER not in mask[: row - 1, column]
                    assert set(mask[row + 1 :, column]) <= {WATER, UNKNOWN}
                    edge_columns += 1
    assert boxes > 20
    assert edge_columns > 1000


def test_the_horizon_masks_follow_the_open_sea_in_the_picture(full_size):
    offsets = []
    for name, frame, voyage, rig, time in benchmark_frames(full_size):
        below = read_mask(full_size / "benchmark/sequences" / name / f"imus/{frame['id']:04}.png")
        picture = render(replace(voyage, shores=[], floaters=[]), rig, time).image.sum(axis=-1, dtype=int)
        rows, columns = below.argmax(axis=0) + np.arange(-6, 6)[:, None], np.arange(512)
        offsets += list(np.diff(picture[rows, columns], axis=0).argmin(axis=0) - 5)
    assert np.mean(np.abs(offsets) <= 1) > 0.95
    assert abs(np.mean(offsets)) < 0.5


def test_the_protocols_danger_zone_ends_15_metres_away(full_size):
    path = full_size / "benchmark/calibration/calibration-demo1.yaml"
    calibration = cv2.FileStorage(str(path), cv2.FILE_STORAGE_READ)
    matrix, distortion = (calibration.getNode(key).mat() for key in ("M1", "D1"))
    angles = np.radians(np.linspace(-50, 50, 100))
    arc = 15 * np.stack([np.sin(angles), 0 * angles, np.cos(angles)])
    for _, frame, voyage, rig, time in benchmark_frames(full_size):
        p, r = np.radians([frame["pitch"], -frame["roll"]])
        about_x = np.array([[1, 0, 0], [0, np.cos(p), -np.sin(p)], [0, np.sin(p), np.cos(p)]])
        about_z = np.array([[np.cos(r), -np.sin(r), 0], [np.sin(r), np.cos(r), 0], [0, 0, 1]])
        points = np.add((about_z @ about_x @ arc).T, (0, 1, 0))
        border = cv2.projectPoints(points, np.zeros(3), np.zeros(3), matrix, distortion)[0][:, 0] + 0.5
        # The protocol adds the camera's height along its y axis, not along gravity, hence the tolerance.
        assert np.abs(on_the_water(border, voyage, rig, time)) == pytest.approx(15, abs=0.3)


def test_an_obstacle_stands_at_its_range_and_bearing(views):
    checked = 0
    for voyage, rig, time, _ in views:
        for floater in voyage.floaters:
            if abs(floater.position - voyage.track.position(time)) > 20:
                continue
            view = render(replace(voyage, shores=[], floaters=[floater]), rig, time)
            for seen in (seen for seen in view.obstacles if seen.box[0] > 0 and seen.box[2] < 512):
                column = (seen.box[0] + seen.box[2]) // 2
                foot = np.flatnonzero(view.mask[:, column] == OBSTACLE)[-1] + 1
                far, near = on_the_water([(column, foot - 1), (column, foot + 1)], voyage, rig, time)
                assert abs(near) < seen.range < abs(far)
                bearing = np.angle(near * np.exp(-1j * np.radians(voyage.track.angles(time)[2])), deg=True)
                assert bearing == pytest.approx(seen.bearing, abs=1.5)
                checked += 1
    assert checked >= 10


def test_a_water_edge_lies_on_the_shore(views):
    checked = 0
    for voyage, rig, time, _ in views:
        shore, here = voyage.shores[-1], voyage.track.position(time)
        for edge in render(replace(voyage, shores=[shore], floaters=[]), rig, time).water_edges:
            afloat = on_the_water(np.add(edge, (0, 1.5)), voyage, rig, time)
            aground = on_the_water(np.add(edge, (0, -1.5)), voyage, rig, time)
            assert np.all(np.abs(here + afloat) < shore.radius)
            assert np.all(np.abs(here + aground) > shore.radius)
            checked += 1
    assert checked >= 5


def test_obstacles_are_many_varied_and_large_enough_to_learn(views):
    seen = [obstacle for *_, view in views for obstacle in view.obstacles]
    assert 2 <= len(seen) / len(views) <= 4.5
    assert {obstacle.label for obstacle in seen} == {"boat", "buoy"}
    assert np.mean([obstacle.range < 15 for obstacle in seen]) > 0.15
    assert np.mean([min(x1 - x0, y1 - y0) > 8 for x0, y0, x1, y1 in (o.box for o in seen)]) > 0.8


def test_the_dense_masks_score_perfectly_on_the_benchmark(full_size, tmp_path):
    for name, frame, voyage, rig, time in benchmark_frames(full_size):
        mask = render(voyage, rig, time).mask
        write_image(
            tmp_path / name / f"{frame['id']:04}.png", PALETTE[np.where(mask == UNKNOWN, OBSTACLE, mask)]
        )
    total = evaluate_mods(read_mods(full_size / "benchmark"), tmp_path)["total"]
    assert total["f1"] == total["f1_danger"] == total["edge_robustness"] == 1
    assert 0.5 < total["water_edge_error"] < 1.3
