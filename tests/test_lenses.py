from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from seascaffold.datasets.calibration import Calibration, read_calibration
from seascaffold.datasets.lens_files import read_lens
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Fisheye
from seascaffold.geometry.horizon import horizon_from_gravity
from tests.importing import run_import, write, write_scenes
from tests.shared_data import DATA, needs_real_data

SIZE, MATRIX = (640, 480), np.array([[300.0, 0, 322], [0, 301, 238], [0, 0, 1]])
COEFFICIENTS = [-0.02, 0.01, 0.001, -1e-06]
KALIBR = f"""cam0:
  camera_model: pinhole
  intrinsics: [300, 301, 322, 238]
  distortion_model: equidistant
  distortion_coeffs: {COEFFICIENTS}
  resolution: [640, 480]
"""


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["lens.yml", "lens.xml", "lens.json"])
def test_what_opencv_saves_is_read(name):
    storage = cv2.FileStorage(name, cv2.FILE_STORAGE_WRITE)
    storage.write("cameraMatrix", MATRIX)
    storage.write("dist_coeffs", np.array([[*COEFFICIENTS, 0]]))
    storage.release()
    expected = Calibration(width=640, height=480, matrix=MATRIX.tolist(), distortion=[*COEFFICIENTS, 0])
    assert read_lens(Path(name), SIZE).calibration == expected
    with pytest.raises(InputError, match="frames of another size"):
        read_lens(Path(name), (1280, 960))


@pytest.mark.parametrize(
    ("text", "model"),
    [
        (KALIBR.replace("equidistant", "radial-tangential"), "pinhole"),
        (KALIBR.replace("pinhole", "plumb_bob").replace("distortion_model", "note"), "pinhole"),
        (KALIBR.replace("pinhole", "equidistant").replace("distortion_model", "note"), "fisheye"),
        (f"K1: [1]\nD1: []\nK2: {MATRIX.tolist()}\nD2: {COEFFICIENTS}\nfisheye_model: 1", "fisheye"),
    ],
)
def test_each_tool_names_the_model_in_its_own_way(text, model):
    lens = read_lens(write("lens.yaml", text), SIZE, camera="cam2").calibration
    assert (lens.model, lens.matrix[0], lens.distortion) == (model, (300, 0, 322), COEFFICIENTS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (KALIBR + KALIBR.replace("cam0", "cam1"), "cam0, cam1 with --camera"),
        (KALIBR.replace("pinhole", "omni"), "model omni is unknown"),
        (KALIBR.replace("distortion_model", "note"), "fisheye's or a pinhole's"),
        ("a: &a [1]\nb: [" + "*a, " * 21 + "]", "over 20 YAML aliases"),
        (f"M1: {MATRIX.tolist()}\nD1: []\nM2: {MATRIX.tolist()}\nD2: []", "cam1, cam2 with --camera"),
        ("names: [boat]", "is not a calibration"),
    ],
)
def test_what_is_ambiguous_or_unknown_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_lens(write("lens.yaml", text), SIZE)


def test_a_fisheye_projects_as_opencv_does_and_its_horizon_follows():
    camera = read_lens(write("lens.yaml", KALIBR), SIZE).calibration.camera(SIZE)
    tilt, bearings = Rotation.from_euler("xz", (15, 8), degrees=True), np.radians(np.arange(-55, 56))
    level = tilt.apply(np.column_stack([np.sin(bearings), 0 * bearings, np.cos(bearings)]))
    points = (
        cv2.fisheye.distortPoints((level[:, :2] / level[:, 2:])[None], MATRIX, np.array(COEFFICIENTS))[0]
        + 0.5
    )
    assert camera.project(level) == pytest.approx(points)
    assert camera.rays(points) == pytest.approx(level, abs=1e-6)
    rows = horizon_from_gravity(camera, tilt.apply([0, 1, 0]), 1).rows(SIZE)
    assert np.interp(points[:, 0], np.arange(640) + 0.5, rows) == pytest.approx(points[:, 1], abs=0.25)


def test_a_fisheye_may_see_past_its_sides():
    camera = Fisheye.from_field_of_view(SIZE, 170)
    assert camera.field_of_view == pytest.approx(170)
    assert camera.rays(np.zeros(2))[2] < 0
    assert horizon_from_gravity(camera, np.array([0, 1.0, 0]), 1).rows(SIZE) == pytest.approx(240)


@pytest.mark.parametrize("key", ["T_cam_imu", "T_imu_cam"])
def test_kalibr_gives_the_mounting_and_the_clock_offset(key):
    # The IMU has the axes of a level camera, and this one looks 30° down.
    rows = [[1, 0, 0, 0], [0, 0.8660254, -0.5, 0], [0, 0.5, 0.8660254, 0], [0, 0, 0, 1]]
    rows = rows if key == "T_cam_imu" else np.transpose(rows).tolist()
    write("lens.yaml", f"{KALIBR}  {key}: {rows}\n  timeshift_cam_imu: 0.03\n")
    write(
        "log.csv",
        "time,gx,gy,gz (deg/s),ax,ay,az\n" + "".join(f"{t / 5},0,0,0,0,-9.8,0\n" for t in range(20)),
    )
    write_scenes("bay", ["1.jpg", "2.jpg"], (64, 48))
    run_import("bay", "--rate", "1", "--imu", "log.csv", "--calibration", "lens.yaml")
    calibration = read_calibration(Path("set/bay/calibration.yaml"))
    assert calibration.mounting.model_dump() == {"roll": 0, "pitch": -30, "yaw": 0}
    assert (calibration.model, calibration.clock_offset) == ("fisheye", 0.03)


@needs_real_data
@pytest.mark.parametrize(
    ("file", "rectified", "expected"),
    [
        ("kalibr_camchain_imucam.yaml", False, (1280, 863.728, 385.529, 0.089, -0.034)),
        ("opencv_left_intrinsics.yml", False, (640, 535.916, 235.571, -0.266, 0)),
        ("ros_camera_info_1920x1080.yaml", False, (1920, 971.227, 552.632, -0.237, 0)),
        ("ros_camera_info_1920x1080.yaml", True, (1920, 680.975, 553.124, 0, 0)),
    ],
)
def test_real_calibrations(file, rectified, expected):
    lens = read_lens(DATA / "formats/calibration" / file, SIZE, rectified=rectified).calibration
    camera = lens.camera(SIZE)
    found = lens.width, camera.matrix[0, 0], camera.matrix[1, 2], camera.distortion[0], lens.clock_offset
    assert found == pytest.approx(expected, abs=0.001)
