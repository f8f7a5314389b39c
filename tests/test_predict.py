"""`seascaffold predict`, with a model whose logits are the frame's colours: red is an obstacle."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import onnx
import pytest
import yaml
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.datasets.demo.benchmark import write_benchmark
from seascaffold.datasets.demo.rig import demo_camera
from seascaffold.datasets.demo.write import demo_voyages
from seascaffold.datasets.images import read_mask, write_image
from seascaffold.deployment.live import LiveCamera
from seascaffold.deployment.model import SegmenterCard
from seascaffold.deployment.onnx_model import metadata_of
from seascaffold.deployment.predictor import Predictor
from seascaffold.deployment.rig import Rig
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Camera
from seascaffold.networks.decision import LIKELIEST_CLASS
from tests.recordings import START, BagWriter, write_video

CLASSES = np.repeat(np.array([2, 1], np.uint8), 48)[:, None].repeat(128, axis=1)
CLASSES[50:56, 60:68] = 0
IMAGE = 255 * np.eye(3, dtype=np.uint8)[CLASSES]
# The focal length is 64 and the foot lies 8 rows below the middle, so a level camera 2 m up sees it at 16 m.
LEVEL, BOW_UP = 16, 2 / np.tan(np.arctan(1 / 8) - np.radians(3))
SIGHTED = "--calibration lens.yaml --camera-height 2"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 18]>
        colours (uint8[1, 96, 128, 3] images, float[1, 128] horizons) => (float[1, 3, 96, 128] logits) {
            planes = Transpose <perm = [0, 3, 1, 2]> (images)
            logits = Cast <to = 1> (planes)
        }""")
    onnx.helper.set_model_props(model, metadata_of(SegmenterCard(size=(128, 96), odds=LIKELIEST_CLASS)))
    onnx.save(model, "model.onnx")
    Path("lens.yaml").write_text("field_of_view: 90\n")
    write_image(Path("one.png"), IMAGE)


def predict(arguments, out="out"):
    CliRunner().invoke(app, f"predict model.onnx {arguments} --out {out}", catch_exceptions=False)
    return [json.loads(line) for line in Path(out, "frames.jsonl").read_text().splitlines()]


def ranges(lines):
    return [line["obstacles"][0]["range"] for line in lines if line["horizon"] == "measured"]


def write_bag(kind):
    bag = BagWriter(kind)
    bag.info(START, Camera.from_field_of_view((128, 96), 90))
    bag.image(START + 0.25, IMAGE)
    bow_up = Rotation.from_euler("y", -3, degrees=True)  # ROS's y points to port
    for step in range(6):
        bag.imu(START + step / 10, bow_up.as_quat(), bow_up.inv().apply([0, 0, 9.81]))
    return bag.save(Path("trip"))


def test_an_image_gives_a_mask_an_overlay_and_a_line():
    (line,) = predict("one.png")
    assert (line["frame"], line["size"], line["horizon"]) == ("one", [128, 96], None)
    assert [(found["box"], found["range"]) for found in line["obstacles"]] == [([60, 50, 68, 56], None)]
    np.testing.assert_array_equal(read_mask(Path("out/one.png")), CLASSES)
    assert cv2.imread("out/overlays/one.jpg").shape == IMAGE.shape


def test_a_fixed_camera_needs_no_imu_and_its_hull_is_no_obstacle():
    (line,) = predict(f"one.png {SIGHTED} --still --mounting 0 0 30")
    assert (line["obstacles"][0]["bearing"], ranges([line])) == (30, [pytest.approx(LEVEL, abs=0.02)])
    write_image(Path("hull.png"), np.uint8(CLASSES == 0).repeat(2, axis=0).repeat(2, axis=1))
    assert predict("one.png --hull hull.png", "hidden")[0]["obstacles"] == []


def test_without_an_imu_the_horizon_is_estimated():
    (line,) = predict(f"one.png {SIGHTED}")
    assert line["horizon"] == "estimated"
    assert line["obstacles"][0]["range"] == pytest.approx(LEVEL, rel=0.1)
    assert line["obstacles"][0]["least_range"] < 0.85 * LEVEL


def test_several_inputs_keep_their_frames_apart():
    write_image(Path("folder/one.png"), IMAGE)
    write_video(Path("clip.avi"), [IMAGE] * 3, 10)
    lines = predict("one.png folder clip.avi --limit 4 --no-masks --no-overlays")
    assert [line["frame"] for line in lines] == [
        "one",
        "folder/one",
        "clip/frame_000000",
        "clip/frame_000001",
    ]
    assert [path.name for path in Path("out").glob("[!.]*")] == ["frames.jsonl"]


def test_a_video_takes_its_attitude_from_a_log():
    write_video(Path("clip.avi"), [IMAGE] * 3, 2)
    Path("log.csv").write_text("time (s),roll (deg),pitch (deg)\n9000,0,0\n9000.4,0,-2\n9000.6,0,-4\n")
    given = f"clip.avi {SIGHTED} --imu log.csv"
    for remedy, value in (("--mounting", "0 0 0"), ("--imu-axes", "flu"), ("--clock-offset", 9000)):
        with pytest.raises(InputError, match=remedy):
            predict(given)
        given += f" {remedy} {value}"
    assert ranges(predict(given)) == pytest.approx([LEVEL, BOW_UP], rel=0.01)  # the last is past the log


def test_a_voyages_clock_offset_is_not_taken_for_another_recordings():
    write_video(Path("clip.avi"), [IMAGE], 2)
    Path("trip0").mkdir()
    Path("trip0/frames.csv").touch()
    for log in ("trip0/imu.csv", "log.csv"):
        Path(log).write_text("time,roll,pitch\n0,0,0\n6.9,0,3\n7.1,0,3\n")
    lens, given = Path("trip0/calibration.yaml"), "--calibration trip0/calibration.yaml --camera-height 2"
    bag, bow_up = write_bag("mcap"), [pytest.approx(BOW_UP, rel=0.01)]

    lens.write_text("{field_of_view: 90, clock_offset: 7}")
    assert ranges(predict(f"clip.avi {given} --imu trip0/imu.csv", "fitted")) == bow_up
    with pytest.raises(InputError, match="offset of its own"):
        predict(f"{bag} {given}")
    lens.write_text("{field_of_view: 90, clock_offset: 0.1}")
    assert ranges(predict(f"{bag} {given}", "delayed")) == bow_up
    with pytest.raises(InputError, match="offset of its own"):
        predict(f"clip.avi {given} --imu log.csv --imu-axes frd")


def test_a_bags_imu_counts_once_the_mounting_is_known():
    bag = write_bag("mcap")
    assert ranges(predict(f"{bag} --camera-height 2", "unmounted")) == []
    assert ranges(predict(f"{bag} --camera-height 2 --mounting 0 0 0")) == pytest.approx([BOW_UP], rel=0.01)
    to_camera = [[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]]
    lens = {"intrinsics": [64, 64, 63.5, 47.5], "distortion_coeffs": [0] * 4, "T_cam_imu": to_camera}
    Path("lens.yaml").write_text(yaml.safe_dump({"cam0": lens}))
    assert ranges(predict(f"{bag} {SIGHTED}", "kalibr")) == pytest.approx([BOW_UP], rel=0.01)


def test_a_data_set_brings_each_voyages_sensors():
    write_image(Path("set/trip/frames/a.png"), IMAGE)
    Path("set/dataset.yaml").write_text("format: 1\n")
    Path("set/trip/frames.csv").write_text("frame,time,split\na.png,5,val\n")
    Path("set/trip/imu.csv").write_text("time,roll,pitch\n6.9,0,5\n7.1,0,5\n")
    Path("set/trip/calibration.yaml").write_text(
        "{field_of_view: 90, mounting: {pitch: -2}, clock_offset: 2}"
    )
    (line,) = predict("set --camera-height 2")
    assert (line["frame"], ranges([line])) == ("trip/a", [pytest.approx(BOW_UP, rel=0.01)])


def test_evaluate_reads_what_a_mods_folder_gives():
    write_benchmark(Path("mods"), demo_voyages(0, demo_camera((128, 96)), 1), [3])
    assert [(line["frame"], line["horizon"]) for line in predict("mods")] == [("demo1-000/0000", "measured")]
    assert "f1" in CliRunner().invoke(app, "evaluate mods out", catch_exceptions=False).output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.jpg", "does not exist"),
        (".", "pass for frames"),
        ("one.png one.png", "2 inputs are called one"),
        ("one.png --camera-height 2", "both a calibration"),
        ("one.png --calibration lens.yaml --camera-height -1", "over 0 metres"),
        ("one.png --imu log.csv", "--calibration"),
        ("one.png --calibration lens.yaml --still", "--mounting"),
        ("one.png --hull one.png", "covers the whole frame"),
        ("one.png --still --no-imu", "only one"),
        ("camera:0 --imu log.csv", "live IMU"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(arguments, message):
    with pytest.raises(InputError, match=message):
        predict(arguments)
    assert not Path("out").exists()


def test_masks_never_replace_the_frames():
    before = Path("one.png").read_bytes()
    with pytest.raises(InputError, match="not an empty folder"):
        predict("one.png", out=".")
    assert Path("one.png").read_bytes() == before


def test_git_sees_none_of_the_pictures():
    predict("one.png")
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert subprocess.check_output(["git", "status", "--porcelain", "out"]) == b""


def test_the_class_checks_each_frame():
    predictor, rig = Predictor("model.onnx"), Rig("lens.yaml", camera_height=2)
    assert predictor.predict(IMAGE, rig, (0, 3)).obstacles[0].range == pytest.approx(BOW_UP, rel=0.01)
    assert predictor.predict(IMAGE, rig, (0, np.nan)).horizon.estimated
    with pytest.raises(InputError, match="RGB bytes"):
        predictor.predict(IMAGE / 255)
    with pytest.raises(InputError, match="needs a calibration"):
        predictor.predict(IMAGE, attitude=(0, 0))
    Path("opencv.yaml").write_text("%YAML:1.0\nimage_width: 128\n")
    with pytest.raises(InputError, match="seascaffold import"):
        Rig("opencv.yaml")


class MockCapture:
    """Gives a frame for each ticket, with its number in the corner."""

    def __init__(self, monkeypatch, frames, tickets):
        self.numbers, self.tickets = iter(range(frames)), threading.Semaphore(tickets)
        self.released = threading.Event()
        self.release = self.released.set
        monkeypatch.setattr(cv2, "VideoCapture", lambda _: self)

    def isOpened(self):
        return True

    def read(self):
        self.tickets.acquire()
        image, number = IMAGE[..., ::-1].copy(), next(self.numbers, None)
        image[0, 0] = number or 0
        return number is not None, image


def test_a_camera_drops_the_frames_that_came_meanwhile(monkeypatch):
    capture = MockCapture(monkeypatch, frames=9, tickets=1)
    shots = iter(LiveCamera("rtsp://me:secret@boat.invalid/bow?token=secret"))
    assert next(shots).image[0, 0, 0] == 0
    capture.tickets.release(9)
    assert capture.released.wait(30)
    assert next(shots).image[0, 0, 0] == 8
    with pytest.raises(InputError, match=r"^rtsp://boat\.invalid/bow stopped after 2 frames"):
        next(shots)


def test_a_camera_is_predicted_as_a_file_is(monkeypatch):
    MockCapture(monkeypatch, frames=1, tickets=2)
    (line,) = predict("camera:0 --limit 1")
    assert line["obstacles"][0]["box"] == [60, 50, 68, 56]


def test_an_onnx_model_needs_nothing_of_the_train_extra():
    script = """
import sys
from seascaffold.cli import TRAIN_EXTRA, app
app(standalone_mode=False)
assert not (imported := TRAIN_EXTRA - {"ruamel"} & set(sys.modules)), imported  # rosbags brings ruamel"""
    arguments = f"predict model.onnx one.png {write_bag('ros1')} --out out".split()
    library = {"PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([sys.executable, "-c", script, *arguments], env=os.environ | library, check=True)
    assert Path("out/trip/frame_000000.png").exists()
