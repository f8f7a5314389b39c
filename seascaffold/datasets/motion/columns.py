"""What loggers call an IMU's columns, once case and punctuation are gone."""

from collections.abc import Set

from seascaffold.datasets.cells import ANGLE_UNITS, TIME
from seascaffold.datasets.headers import Heading

_RATE_UNITS = {
    unit + per: factor for unit, factor in ANGLE_UNITS.items() for per in ("s", "sec", "s1", "persec", "ps")
} | {"dps": 1.0}
_FORCE_UNITS = dict.fromkeys(("g", "mg", "ms2", "ms²", "mss", "mps2"), 1.0)
_OWNER = (
    "(?:field|imu|att|attitude|euler|ahrs|motion|orientation|angle|filter|data|msg|boat|vessel|ship|body)+"
)


def _optional(*names: str, units: dict[str, float] | None = None) -> Heading:
    return Heading(names, units or {}, required=False)


QUATERNION = [
    _optional(
        f"q{axis}",
        f".*(?:ori|orient|orientation|quat|quaternion|attitude|rotation|qrs){axis}r?",
        f"{_OWNER}q{axis}",
        f"(?:q|quat|quaternion){other}",
    )
    for axis, other in zip("xyzw", ("i", "j", "k", "(?:r|real)"), strict=True)
]
BARE_QUATERNION = [_optional(axis) for axis in "xyzw"]
NUMBERED_QUATERNION = [_optional(f"q{place}", f".*quat(?:ernion)?q?{place}") for place in range(5)]
ANGLES = [
    _optional(name, f"{_OWNER}{name}", f"{name}angle", *others, units=ANGLE_UNITS)
    for name, others in (
        ("roll", ("heel", "phi", "anglex")),
        ("pitch", ("trim", "theta", "angley")),
        ("yaw", ("heading", "hdg", "psi", "anglez")),
    )
]
GYROSCOPE = [
    _optional(
        f"gyro{axis}",
        f"(?:{_OWNER})?(?:ang(?:ular)?(?:vel|velocity|rate)|rotationrate|gyr|gyro|gyroscope){axis}",
        f"(?:g|w|as|wrss|omega){axis}|{axis}gyro|gyrorad{place}|{angle}(?:rate|speed)",
        units=_RATE_UNITS,
    )
    for place, (axis, angle) in enumerate(zip("xyz", ("roll", "pitch", "yaw"), strict=True))
]
ACCELEROMETER = [
    _optional(
        f"acc{axis}",
        f"(?:{_OWNER})?(?:lin|linear)?acc(?:el|eleration|elerometer)?{axis}",
        f"(?:a|arss){axis}|{axis}acc(?:el)?|accelerometerms2{place}",
        units=_FORCE_UNITS,
    )
    for place, axis in enumerate("xyz")
]

CLOCK = Heading(
    (
        *TIME.names,
        "(?:unix|epoch|utc|gps|ros|rosbag|system|log|logging|chip|elapsed)(?:time)?(?:stamp|ofweek)?",
        "timeboot|secondselapsed|millis|micros|t",
    ),
    TIME.units,
    False,
)
CLOCKS = [
    _optional("date"),
    _optional("stamp", "(?:field)?headerstamp(?:secs?)?", "stampsecs?"),
    _optional("nanoseconds", "(?:field)?(?:header)?stamp(?:nsecs?|nanosec)", "nsecs?|nanosec"),
    _optional("seconds", "secs?"),
    _optional("counter", "packetcounter", "sample", "samplenumber"),
    _optional("sampletimefine"),
]
READINGS = [*QUATERNION, *BARE_QUATERNION, *NUMBERED_QUATERNION, *ANGLES, *GYROSCOPE, *ACCELEROMETER]

ORIENTATIONS = [QUATERNION, NUMBERED_QUATERNION[:4], NUMBERED_QUATERNION[1:], BARE_QUATERNION]


def has(found: Set[str], headings: list[Heading]) -> bool:
    return all(heading.names[0] in found for heading in headings)


def gives_attitude(found: Set[str]) -> bool:
    return any(has(found, headings) for headings in (*ORIENTATIONS, ANGLES[:2], GYROSCOPE + ACCELEROMETER))
