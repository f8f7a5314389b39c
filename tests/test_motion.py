"""IMU logs in their many conventions, against a sway that is known."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from seascaffold.datasets.motion.attitude import attitude_of, sensor_to_boat
from seascaffold.datasets.motion.logs import read_log
from seascaffold.datasets.motion.samples import Conventions, Motion
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import rotation_from_angles
from tests.recordings import START
from tests.shared_data import DATA, needs_real_data

TIMES = np.arange(0, 20, 0.02)
ANGLES = np.column_stack([8 * np.sin(TIMES * 1.3), 2 + 4 * np.sin(TIMES * 1.7), 40 + 5 * TIMES])
BOAT = rotation_from_angles(*ANGLES.T)
NED_TO_ENU = Rotation.from_matrix([[0, 1, 0], [1, 0, 0], [0, 0, -1]])
ROS = NED_TO_ENU * BOAT * sensor_to_boat("flu")


def force(axes):
    return (BOAT * sensor_to_boat(axes)).inv().apply([0, 0, -9.81])


def rates(axes):
    turns = (BOAT[:-1].inv() * BOAT[1:]).as_rotvec(degrees=True) / 0.02
    return sensor_to_boat(axes).inv().apply(np.vstack([turns[:1], turns]))


def tilts(log):
    return log.attitudes.as_euler("ZYX", degrees=True)[:, :0:-1]


def read(path, **stated):
    return attitude_of(read_log(path, Conventions(**stated)), Conventions(**stated))


@pytest.fixture
def write(tmp_path):
    def written(header, *columns, delimiter=","):
        np.savetxt(
            tmp_path / "log.csv", np.column_stack(columns), "%.6f", delimiter, header=header, comments=""
        )
        return tmp_path / "log.csv"

    return written


@pytest.mark.parametrize(
    ("header", "columns", "stated"),
    [
        ("t,Roll,Pitch,Heading", (TIMES, ANGLES), {}),
        ("TimeUS,ATT.Roll,ATT.Pitch", (TIMES * 1e6, ANGLES[:, :2]), {}),
        ("time [msec],boat_roll,boat_pitch", (TIMES * 1e3, ANGLES[:, :2]), {}),
        ("ros_time,quat_i,quat_j,quat_k,quat_real", (TIMES, BOAT.as_quat()), {}),
        ("stamp,roll,pitch", (TIMES, ANGLES[:, :2]), {}),
        ("Zeit,roll,pitch", (TIMES * 1e3, ANGLES[:, :2]), {"imu_time": "zeit"}),
        ("sec,nanosec,qx,qy,qz,qw", (START + TIMES // 1, TIMES % 1 * 1e9, BOAT.as_quat()), {}),
        ("time,roll,pitch\ns,rad,rad", (TIMES, np.radians(ANGLES[:, :2])), {}),
        ("time,roll,pitch", (TIMES, np.radians(ANGLES[:, :2] % 360)), {}),
        ("time,roll,pitch,yaw,ax,ay,az", (TIMES, np.radians(ANGLES), force("frd")), {}),
        ("time,roll,pitch", (TIMES, ANGLES[:, :2] * (1, -1)), {"imu_axes": "flu"}),
        ("timestamp,qx,qy,qz,qw,acc_x,acc_y,acc_z", ((START + TIMES) * 1e9, ROS.as_quat(), force("flu")), {}),
        ("time,Quat W,Quat X,Quat Y,Quat Z", (TIMES, BOAT.as_quat(scalar_first=True)), {}),
        ("time,qx,qy,qz,qw,ax,ay,az", (TIMES, ROS.inv().as_quat(), force("flu") / 9.81), {}),
        ("time,q1,q2,q3,q4,ax,ay,az", (TIMES, ROS.as_quat(), force("flu")), {}),
        ("time,q[0],q[1],q[2],q[3]", (TIMES, BOAT.as_quat(scalar_first=True)), {"imu_quaternion": "wxyz"}),
        ("time,qx,qy,qz,qw", (TIMES, (BOAT * sensor_to_boat("dfr")).as_quat()), {"imu_axes": "dfr"}),
        ("time,gx,gy,gz,ax,ay,az", (TIMES, rates("flu"), force("flu")), {}),
        ("time,gx,gy,gz,ax,ay,az", (TIMES, np.radians(rates("frd")), force("frd") / 9.81), {}),
    ],
)
def test_every_convention_gives_the_same_roll_and_pitch(write, header, columns, stated):
    log = read(write(header, *columns), **stated)
    assert log.times - log.times[0] == pytest.approx(TIMES, abs=1e-5)
    assert np.abs(tilts(log) - ANGLES[:, :2]).max() < (0.15 if "gx" in header else 0.001)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_log_as_excel_saves_it(tmp_path, encoding):
    text = "Time (µs)\tRoll [°]\tPitch [°]\r\n0\t0,125\t1,250\r\n20000\t1,500\t2,375\r\n"
    (tmp_path / "log.txt").write_bytes(text.encode(encoding))
    log = read(tmp_path / "log.txt")
    assert log.times == pytest.approx([0, 0.02])
    assert tilts(log).ravel() == pytest.approx([0.125, 1.25, 1.5, 2.375])


def test_a_header_may_be_a_comment(write):
    path = write("# ground truth\n# timestamp qx qy qz qw", TIMES, BOAT.as_quat(), delimiter=" ")
    assert tilts(read(path)) == pytest.approx(ANGLES[:, :2], abs=1e-3)


@pytest.mark.parametrize(
    ("header", "columns", "message"),
    [
        ("time,roll,pitch", (TIMES, np.radians(ANGLES[:, :2])), "--imu-angles deg or --imu-angles rad"),
        ("time,q0,q1,q2,q3", (TIMES, BOAT.as_quat()), "--imu-quaternion wxyz or --imu-quaternion xyzw"),
        ("time,roll,pitch", (TIMES * 50, ANGLES[:, :2]), "--imu-time-unit s or --imu-time-unit ms"),
        ("time,gx,gy,gz,ax,ay,az", (TIMES, rates("dfr"), force("dfr")), "z is not vertical.*--imu-axes dfr"),
        ("time,roll,pitch,ax,ay,az", (TIMES, ANGLES[:, :2], force("dfr")), "contradicts the accelerometer"),
        ("time,gx,gy,gz,ax,ay,az", (TIMES, rates("frd") * 131, force("frd")), "raw counts"),
        ("time,roll,pitch", (TIMES % 10.01, ANGLES[:, :2]), "starts again at 0.010 s"),
        ("roll,pitch", (ANGLES[:, :2],), "no column of times"),
        ("time,lat,lon", (ANGLES,), "no header with the columns roll and pitch, or"),
    ],
)
def test_what_is_ambiguous_names_its_option(write, header, columns, message):
    with pytest.raises(InputError, match=rf"log\.csv.*{message}"):
        read(write(header, *columns))


def test_nan_from_a_bag_is_refused():
    quaternions = ROS.as_quat()
    quaternions[50] = np.nan
    with pytest.raises(InputError, match=r"bag has NaN in its quaternions at 1\.000 s"):
        attitude_of(Motion("bag", TIMES, quaternions))


@needs_real_data
@pytest.mark.parametrize(
    ("file", "question", "stated", "start", "length", "first"),
    [
        # Its first row's accelerometer gives atan(0.13 / 9.674) and atan(-0.255 / 9.674).
        ("imu-ros/rostopic_echo_p_imu.csv", None, {}, 1580877009.674, 11.271, (0.77, -1.51)),
        # The $VNYMR sentence in that row.
        ("imu-ros/vectornav_vnymr_rosbag.csv", None, {}, 1678087502.425, 5.4, (6.579, -3.244)),
        ("imu/sailing_dinghy_pitch_roll.log", None, {}, 1519977751, 3558, np.degrees([0.25, 0.26])),
        # Its accelerometer's first row: atan(1.81 / 8.58) and asin(4.37 / 9.80).
        ("imu/xsens_mt_export.txt", "z is not vertical", {"imu_axes": "fur"}, 0, 19.04, (11.94, 26.51)),
    ],
)
def test_real_logs(file, question, stated, start, length, first):
    if question:
        with pytest.raises(InputError, match=question):
            read(DATA / "formats" / file)
    log = read(DATA / "formats" / file, **stated)
    assert (log.times[0], np.ptp(log.times)) == pytest.approx((start, length), abs=0.001)
    assert tilts(log)[0] == pytest.approx(first, abs=0.06)


@needs_real_data
def test_a_real_log_without_an_orientation():
    path = DATA / "formats/imu-ros/rostopic_echo_p_imu_zero_quaternion.csv"
    with pytest.raises(InputError, match=r"84\.6 s.*47\.8 s.*--imu-time header or --imu-time recorded"):
        read(path)
    log = read(path, imu_time="header")
    assert (log.axes, log.basis) == ("flu", "accelerometer and gyroscope in deg/s")
    assert tilts(log)[0] == pytest.approx(np.degrees(np.arctan([0.47 / 9.43, 0.17 / 9.43])), abs=0.3)
