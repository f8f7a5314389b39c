import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image
from scipy.spatial.transform import Rotation

from seascaffold.datasets.demo.rig import demo_camera
from seascaffold.datasets.images import write_image
from seascaffold.datasets.motion.attitude import attitude_of
from seascaffold.datasets.recordings.opening import open_recording
from seascaffold.datasets.recordings.stills import time_in_name
from seascaffold.errors import InputError
from tests.recordings import START, BagWriter, write_video

ORANGE = np.full((48, 64, 3), (250, 120, 10), np.uint8)


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    return path


def small_bag(kind, path):
    bag = BagWriter(kind)
    bag.info(START, demo_camera((64, 48)))
    bow_down = Rotation.from_euler("y", 10, degrees=True)  # in ROS's axes
    for step in range(3):
        bag.image(START + step / 4, ORANGE)
        bag.imu(START + step / 4, bow_down.as_quat(), bow_down.inv().apply([0, 0, 9.81]))
    return bag.save(path)


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_a_bag_gives_frames_attitude_and_lens(tmp_path, kind):
    path = small_bag(kind, tmp_path / "trip")
    for source in (path, *path.glob("trip*")):
        bag = open_recording(source)
        shots = [(shot.name, shot.time - START, shot.image[0, 0].tolist()) for shot in bag]
        assert shots == [(f"frame_00000{step}", step / 4, [250, 120, 10]) for step in range(3)]
        log = attitude_of(bag.motion())
        assert log.attitudes.as_euler("ZYX", degrees=True)[0] == pytest.approx([0, -10, 0], abs=1e-9)
        assert bag.calibration().distortion == [-0.16, 0.04, 0, 0, 0]


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_a_truncated_bag_is_refused(tmp_path, kind):
    path = small_bag(kind, tmp_path / "trip")
    cut_short(next(path.glob("trip*"), path))
    with pytest.raises(InputError, match=r"trip.* is not a readable bag"):
        list(open_recording(path))


@pytest.mark.parametrize(
    ("encoding", "pixels", "colour"),
    [
        ("bgr8", ORANGE[..., ::-1].copy(), (250, 120, 10)),
        ("rgba8", np.dstack([ORANGE, ORANGE[..., 0]]), (250, 120, 10)),
        ("mono16", np.full((48, 64), 0x7801, "<u2"), (120, 120, 120)),
        ("bayer_rggb8", np.tile(np.uint8([[250, 120], [120, 10]]), (24, 32)), (250, 120, 10)),
        ("bayer_gbrg8", np.tile(np.uint8([[120, 10], [250, 120]]), (24, 32)), (250, 120, 10)),
        ("yuv422", np.tile(np.uint8([128, 235]), (48, 64, 1)), (255, 255, 255)),
    ],
)
def test_ros_encodings_become_rgb(tmp_path, encoding, pixels, colour):
    bag = BagWriter("ros1")
    bag.image(START, pixels, encoding, padding=4)
    (shot,) = open_recording(bag.save(tmp_path / "trip"))
    assert shot.image.shape == (48, 64, 3)
    assert tuple(shot.image[20, 20]) == colour


def test_of_two_cameras_one_must_be_chosen_and_a_rectified_one_has_no_distortion(tmp_path):
    bag, camera = BagWriter("ros1"), demo_camera((64, 48))
    bag.info(START, camera)
    bag.jpeg(START, ORANGE)
    bag.image(START, ORANGE, topic="/camera/image_rect_color")
    path = bag.save(tmp_path / "trip")
    with pytest.raises(InputError, match=r"compressed, /camera/image_rect_color with --image-topic"):
        open_recording(path)
    lens = open_recording(path, image_topic="camera/image_rect_color").calibration()
    assert (lens.distortion, lens.matrix[0][0]) == ([], 0.9 * camera.matrix[0, 0])
    (shot,) = open_recording(path, image_topic="/camera/image_raw/compressed")
    assert shot.image[0, 0] == pytest.approx([250, 120, 10], abs=3)


def test_sensors_with_their_own_clocks_are_timed_by_the_recorder(tmp_path):
    bag = BagWriter("ros1")
    bag.image(START, ORANGE, recorded=START + 0.5)
    bag.imu(3131.8, (0, 0, 0, 1), (0, 0, 9.8), recorded=START + 0.25)
    recording = open_recording(bag.save(tmp_path / "trip"))
    assert ([shot.time for shot in recording], recording.motion().times) == ([START + 0.5], [START + 0.25])


@pytest.mark.parametrize("name", ["trip.mp4", "trip.avi", "trip.mkv"])
def test_a_video_gives_timed_frames_unless_it_is_cut_short(tmp_path, name):
    noise = np.random.default_rng(0).integers(0, 5, (60, 48, 64, 3), np.uint8) * 50
    path = write_video(tmp_path / name, [ORANGE, *noise], 10)
    assert next(iter(open_recording(path))).image[9, 9] == pytest.approx([250, 120, 10], abs=6)
    assert [shot.time for shot in open_recording(path)] == pytest.approx(np.arange(61) / 10)
    with pytest.raises(InputError, match=f"{name} is not a readable video"):
        list(open_recording(cut_short(path)))


def test_a_folder_is_read_in_counting_order_with_exif_times(tmp_path):
    for name in ("10.PNG", "2.jpg", "bow/1.png", "masks/2.png"):
        write_image(tmp_path / name, ORANGE)
    exif, tags = Image.Exif(), ExifTags.Base
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {tags.DateTimeOriginal: "2025:06:21 14:00:00", tags.SubsecTimeOriginal: "25", 0x9011: "+02:00"}
    )
    Image.fromarray(ORANGE).save(tmp_path / "3.jpg", exif=exif)
    shots = [(shot.name, shot.time) for shot in open_recording(tmp_path)]
    assert shots == [("2", None), ("3", START + 0.25), ("10", None), ("bow/1", None)]


@pytest.mark.parametrize(
    "name", ["1750507200.25", "cam_1750507200250", "1750507200250000000", "IMG_20250621_120000_250"]
)
def test_times_in_names(name):
    assert time_in_name(name) == START + 0.25


def test_recordings_need_nothing_of_the_train_extra():
    modules = ", ".join(f"seascaffold.datasets.{name}" for name in ("recordings.bag", "motion.attitude"))
    code = f"import sys, {modules}; print({{'torch', 'dvc', 'h5py'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
