import numpy as np
import pytest

from seascaffold.datasets.imu import read_imu
from seascaffold.errors import InputError

MIDSUMMER_NOON = 1_750_507_200  # 2025-06-21 12:00 UTC


@pytest.fixture
def read(tmp_path):
    def times_and_tilts(text):
        (tmp_path / "imu.csv").write_bytes(text.encode())
        times, attitude = read_imu(tmp_path / "imu.csv")
        return np.column_stack([times, attitude.as_euler("ZYX", degrees=True)[:, :0:-1]])

    return times_and_tilts


@pytest.mark.parametrize(
    "text",
    [
        "time,roll,pitch\n0.5,1.5,-2\n1,3,4\n",
        "\ufeffTime, Roll, PITCH\r\n0.5, 1.5, -2\r\n\r\n,,\r\n1, 3, 4",
        "sep=;\ntime;roll;pitch;\n0,5;1,5;-2;\n1;3;4;\n",
        "time;roll;pitch\n0,500;1,500;-2,000\n1,000;3,000;4,000\n",
        'time,roll,pitch\n"0,5","1,5",\N{MINUS SIGN}2\n1,3°,4\n',
        "Trial run, June\n\npitch\troll_rate\troll\ttime\n-2\t9\t1.5\t0.5\n# turning\n4\t9\t3\t1\n",
        "time  roll  pitch\n 0.5   1.5   -2\n 1     3      4\n",
        "# time,roll,pitch,yaw\n1,3,4,\n0.5,1.5,-2,\n1,3,4,\n",
        "time,roll,pitch,yaw\n0.5,1.5,-2,725\ntime,roll,pitch,yaw\n1,3,4,10\n",
        "Timestamp [ms],roll (°),pitch_deg\n500,1.5,-2\n1000,3,4\n",
        "time,roll (rad),pitchRad\n0.5,0.02617994,-0.03490659\n1,0.05235988,0.06981317\n",
        "time,roll,pitch\n00:00:00.5,1.5,358\n0:00:01,3,4\n",
    ],
)
def test_ordinary_spellings_give_the_same_log(read, text):
    assert read(text) == pytest.approx(np.array([[0.5, 1.5, -2], [1, 3, 4]]))


@pytest.mark.parametrize(
    "time",
    [
        "2025-06-21T12:00:00.25Z",
        "2025-06-21 14:00:00.250+02:00",
        "2025/06/21 06:30:00.25 -0530",
        "21.06.2025 12:00:00,25",
        "21/06/25 12:00:00.25",
        "6/21/2025 12:00:00.25 PM",
        "June 21, 2025, 12:00:00.25 UTC",
        "1,750,507,200.25",
        "1.750.507.200,25",
    ],
)
def test_ordinary_spellings_give_the_same_time(read, time):
    later = time.replace(".25", ".75").replace(",25", ",75")
    times = read(f"time;roll;pitch\n{time};0;0\n{later};0;0\n")[:, 0]
    assert (times - MIDSUMMER_NOON).tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header with the columns time,roll,pitch"),
        ("time,roll (mrad),pitch\n0,0,0\n1,0,0", "no header"),
        ("time,roll,Roll,pitch\n0,0,0,0", "more than one column for roll"),
        ("time,roll,pitch\n", "fewer than two samples"),
        ("Log\ntime,roll,pitch\n0,0,0\n\n1,NaN,0", "line 5: roll 'NaN' is not a number"),
        ("time,roll,pitch\n0,0,0\n1,0", "line 3: pitch '' is not a number"),
        ("time,roll,pitch\n0,0,0\n1,2,5,0", "line 3 has more cells"),
        ('time,roll,pitch\n0,0,0\n1,"2,0\n2,0,0', "Check its quotes"),
        ('time,roll,pitch\n0,0,0\n"1,250",0,0', "decimals or thousands"),
        ("time,roll,pitch\n0,0,0\n1,1250,0", "more than a turn"),
        ("time,roll,pitch\n0,0,0\n0,5,0\n1,0,0", "occurs twice"),
        ("time,roll (rad),pitch\n0,0,0\n1,0,0", "pitch has no unit"),
        ("# angles in radians\ntime,roll,pitch\n0,0,0\n1,0,0", "roll has no unit"),
        ("time,roll,pitch\n45829.5,0,0\n45829.500001,0,0", "count of days"),
        ("time,roll,pitch\n01/02/2025 12:00:00,0,0", "day or the month first"),
        ("time,roll,pitch\n2025-06-21 12:00,0,0", "not a time with seconds"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, text, message):
    with pytest.raises(InputError, match=rf"imu\.csv.*{message}"):
        read(text)
