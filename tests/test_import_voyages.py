"""Rendered voyages, recorded as a boat would with a crooked camera and a late clock."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.calibration import read_calibration
from seascaffold.datasets.demo.render import render
from seascaffold.datasets.demo.rig import demo_camera
from seascaffold.datasets.demo.write import demo_voyages
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.imu import read_imu
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import rotation_from_angles
from stages import partial_labels
from tests.importing import box, polyline, run_import, write, write_cvat
from tests.recordings import START, BagWriter, write_video
from tests.tiny_dataset import run_stages

SIZE, MOUNTING, LATE = (512, 384), (3, -3, 0), 0.2
CAMERA = demo_camera(SIZE)
TIMES = np.arange(30.0)
LOG_TIMES = np.arange(-40, 70, 0.05)
Z_UP = Rotation.from_euler("x", 180, degrees=True)
LENS = f"""%YAML:1.0
image_width: 1024
image_height: 768
camera_matrix: !!opencv-matrix
  data: {(CAMERA.matrix * [[2], [2], [1]] + [[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]]).ravel().tolist()}
distortion_coefficients: !!opencv-matrix
  data: {CAMERA.distortion.tolist()}
"""


@dataclass
class Trip:
    views: list
    angles: np.ndarray
    """Roll, pitch and yaw (3, samples) at `LOG_TIMES`."""


@cache
def trip(number):
    voyage, rig = list(demo_voyages(0, CAMERA, number + 1))[number]
    views = [render(voyage, replace(rig, mounting=MOUNTING), time + LATE) for time in TIMES]
    noise = np.random.default_rng(0).normal(0, 0.05, (3, len(LOG_TIMES)))
    return Trip(views, voyage.track.angles(LOG_TIMES) + noise)


def record_bag(trip, name):
    bag = BagWriter("mcap")
    bag.info(START, CAMERA)
    for time, view in zip(TIMES, trip.views, strict=True):
        bag.jpeg(START + time, view.image)
    for time, attitude in zip(LOG_TIMES, Z_UP * rotation_from_angles(*trip.angles) * Z_UP, strict=True):
        bag.imu(START + time, attitude.as_quat(), attitude.inv().apply([0, 0, 9.81]))
    return bag.save(Path(name))


def record_video(trip, name, times=LOG_TIMES, factors=(1, 1, 1)):
    """The arguments that import it."""
    rows = np.column_stack([times, trip.angles.T * factors])
    np.savetxt("log.csv", rows, "%.5f", ";", header="Time;Roll;Pitch;Heading", comments="")
    video = write_video(Path(f"{name}.mp4"), [view.image for view in trip.views], 1)
    return video, "--imu", "log.csv", "--calibration", write("lens.yml", LENS)


def export(trip, name, pattern):
    images = {
        pattern.format(number): "".join(polyline("Water Edge", edge) for edge in view.water_edges)
        + "".join(box(seen.label, *seen.box) for seen in view.obstacles)
        + '<tag label="reviewed"/>'
        for number, view in enumerate(trip.views)
    }
    return write_cvat(name, images, SIZE)


def horizon_errors(trip, voyage):
    """In each frame's worst column, against the pixels that the renderer had below the horizon."""
    horizons = read_horizons(Path("data/horizon.json"))
    found = [horizons[f"{voyage}/{voyage}_{number:06}"] for number in range(len(TIMES))]
    assert not any(horizon.estimated for horizon in found)
    truths = [(~view.below_horizon).sum(axis=0) for view in trip.views]
    return [np.abs(horizon.rows(SIZE) - truth).max() for horizon, truth in zip(found, truths, strict=True)]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_bag_and_a_video_become_a_data_set_with_true_horizons():
    run_import(record_bag(trip(0), "harbour"), export(trip(0), "harbour.xml", "frame_{:06}.jpg"))
    report = run_import(*record_video(trip(1), "bay"), export(trip(1), "bay.xml", "frame_{:06}"))
    assert "on the open horizon" in report
    run_stages()
    for number, voyage in enumerate(("harbour", "bay")):
        calibration = read_calibration(Path("set", voyage, "calibration.yaml"))
        assert calibration.clock_offset == pytest.approx(LATE, abs=0.03)
        assert max(horizon_errors(trip(number), voyage)) < 2
    drawn = read_annotations(Path("data/annotations.json"))["bay/bay_000007"]
    assert drawn.boxes.tolist() == [list(seen.box) for seen in trip(1).views[7].obstacles] != []
    partial_labels.main(SimpleNamespace(partial_labels=SimpleNamespace(beta_w=0.5, theta_w=12)))
    assert Path("data/labels/partial.h5").exists()


def test_the_horizons_find_a_mirrored_log_in_radians_on_another_clock():
    report = run_import(*record_video(trip(1), "bay", START + LOG_TIMES, np.radians([1, -1, -1])))
    assert "angles in rad, axes frd, mirrored" in report
    calibration = read_calibration(Path("set/bay/calibration.yaml"))
    assert calibration.clock_offset == pytest.approx(START + LATE, abs=0.03)
    times, attitudes = read_imu(Path("set/bay/imu.csv"))
    pitch = np.interp(times - START, LOG_TIMES, trip(1).angles[1])
    assert attitudes.as_euler("ZYX", degrees=True)[:, 1] == pytest.approx(pitch, abs=0.01)


def test_a_log_that_the_horizons_contradict_is_refused():
    arguments = record_video(trip(1), "bay", factors=(4, 4, 1))
    with pytest.raises(InputError, match=r"log\.csv does not move as the horizon"):
        run_import(*arguments)
    with pytest.raises(InputError, match="mirror the axes flu"):
        run_import(*record_video(trip(1), "bay"), "--imu-axes", "flu")
    assert not Path("set").exists()


def test_without_a_fit_nothing_is_guessed():
    arguments = *record_video(trip(1), "bay", START + LOG_TIMES), "--no-fit"
    with pytest.raises(InputError, match="--imu-axes frd or --imu-axes flu"):
        run_import(*arguments)
    with pytest.raises(InputError, match="Give --start"):
        run_import(*arguments, "--imu-axes", "frd")
    run_import(*arguments, "--imu-axes", "frd", "--start", "2025-06-21 14:00:00.2+02:00")
    assert read_calibration(Path("set/bay/calibration.yaml")).clock_offset == pytest.approx(
        START + LATE, abs=1e-5
    )
