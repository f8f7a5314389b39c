"""The sensor's orientation, from quaternions, from angles, or from its gyroscope and accelerometer."""

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.motion.samples import Ambiguous, Conventions, Motion
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import rotation_from_angles

RADIANS = {"deg": np.pi / 180, "rad": 1.0}
_TURN = 2 * np.pi + 0.01
_GRAVITY = 9.81
_FASTEST_TURN = 4.0  # radians a second; no boat keeps that up
_WIDEST_SWING = 1.5  # radians from side to side
_AGREEMENT = 0.94  # the cosine of 20°
_LONGEST_STEP = 1.0  # seconds; the filter starts again after a longer gap


def sensor_orientation(motion: Motion, conventions: Conventions) -> tuple[Rotation, str]:
    """The rotation from the sensor's axes to a world whose z is up or down, and what it was read from."""
    if motion.quaternions is not None:
        return _from_quaternions(motion, motion.quaternions, conventions)
    if motion.angles is not None:
        return _from_angles(motion, motion.angles, conventions)
    if motion.gyroscope is not None and motion.accelerometer is not None:
        return _from_rates(motion, motion.gyroscope, motion.accelerometer, conventions)
    raise InputError(
        f"{motion.source} has no orientation, nor both a gyroscope and an accelerometer that feels gravity. "
        "Give another log, or none."
    )


def agreement(orientation: Rotation, accelerometer: np.ndarray) -> float:
    """1 if the world's z is up, as an accelerometer at rest reads, and -1 if it is down."""
    z = orientation.as_matrix()[:, 2]
    return float(
        np.median((z * accelerometer).sum(axis=1) / np.linalg.norm(accelerometer, axis=1).clip(1e-9))
    )


def _from_quaternions(motion: Motion, values: np.ndarray, conventions: Conventions) -> tuple[Rotation, str]:
    wrong = np.abs(np.linalg.norm(values, axis=1) / np.median(np.linalg.norm(values, axis=1)) - 1) > 0.1
    if wrong.any():
        raise InputError(
            f"{motion.source}: the quaternion at {motion.times[wrong.argmax()]:.3f} s is no rotation. "
            "Remove such samples."
        )
    stated = conventions.imu_quaternion or (None if motion.unnamed else "xyzw")
    orders: list[str] = [stated] if stated else ["wxyz", "xyzw"]
    readings = {order: Rotation.from_quat(values, scalar_first=order == "wxyz") for order in orders}
    if motion.accelerometer is not None:
        readings |= {f"inverse {order}": reading.inv() for order, reading in readings.items()}
    order = _felt(motion, readings, strict=len(orders) > 1)
    if order is None:
        raise Ambiguous(f"{motion.source}: the quaternion's w may be first or last", "imu_quaternion", orders)
    return readings[order], f"{order} quaternions"


def _from_angles(motion: Motion, angles: np.ndarray, conventions: Conventions) -> tuple[Rotation, str]:
    units = [conventions.imu_angles] if conventions.imu_angles else _angle_units(motion, angles)
    readings = {unit: rotation_from_angles(*_in_degrees(angles, unit).T) for unit in units}
    unit = _felt(motion, readings, strict=True)
    if unit is None:
        raise Ambiguous(f"{motion.source}: the angles may be degrees or radians", "imu_angles", list(RADIANS))
    return readings[unit], f"angles in {unit}"


def _angle_units(motion: Motion, angles: np.ndarray) -> list[str]:
    if "angles" in motion.units:
        return [motion.units["angles"]]
    if np.abs(angles[:, :2]).max() > 360:
        raise InputError(f"{motion.source} has a roll or pitch of over 360. Give degrees or radians.")
    steps = np.abs(np.diff(angles[:, np.abs(angles).max(axis=0) < _TURN], axis=0))
    if np.abs(angles[:, :2]).max() > _TURN:
        return ["deg"]
    if np.count_nonzero(steps > 5.5) > 3 * np.count_nonzero((steps > 2) & (steps < 4.3)):
        return ["rad"]  # they wrap at a full turn
    low, high = np.percentile(angles[:, :2], [1, 99], axis=0)
    return ["deg"] if (high - low).max() > _WIDEST_SWING else list(RADIANS)


def _in_degrees(angles: np.ndarray, unit: str) -> np.ndarray:
    """A compass's degrees may stand beside a tilt in radians."""
    return np.where(
        (unit == "rad") & (np.abs(angles).max(axis=0) < [np.inf, np.inf, _TURN]), np.degrees(angles), angles
    )


def _felt(motion: Motion, readings: dict[str, Rotation], *, strict: bool) -> str | None:
    """The reading whose vertical is the accelerometer's. Unless `strict`, the first wins a close contest."""
    if motion.accelerometer is None:
        return next(iter(readings)) if len(readings) == 1 else None
    cosines = {name: abs(agreement(reading, motion.accelerometer)) for name, reading in readings.items()}
    if max(cosines.values()) < _AGREEMENT:
        raise InputError(
            f"{motion.source}: the orientation contradicts the accelerometer by "
            f"{np.degrees(np.arccos(max(cosines.values()))):.0f}°. Check the columns' names and order, "
            "--imu-quaternion and --imu-angles, or remove the accelerometer's columns."
        )
    errors = {name: np.arccos(min(cosine, 1)) + 0.005 for name, cosine in cosines.items()}
    close = [name for name, error in errors.items() if error < 2 * min(errors.values())]
    return None if strict and len({name.removeprefix("inverse ") for name in close}) > 1 else close[0]


def _from_rates(
    motion: Motion, gyroscope: np.ndarray, accelerometer: np.ndarray, conventions: Conventions
) -> tuple[Rotation, str]:
    fastest = np.percentile(np.abs(gyroscope), 99)
    if fastest > np.degrees(2 * _FASTEST_TURN):
        raise InputError(
            f"{motion.source}: the gyroscope looks like raw counts. Scale it to degrees a second."
        )
    if named := conventions.imu_gyroscope or motion.units.get("gyroscope"):
        units = [named]
    else:
        units = ["deg"] if fastest > _FASTEST_TURN else ["rad"] if motion.from_ros else list(RADIANS)
    force = accelerometer * _GRAVITY / np.median(np.linalg.norm(accelerometer, axis=1))
    readings = {unit: _fuse(motion.times, gyroscope * RADIANS[unit], force) for unit in units}
    unit = units[0] if len(units) == 1 else _felt(motion, readings, strict=True)
    if unit is None:
        problem = f"{motion.source}: the gyroscope may give degrees or radians a second"
        raise Ambiguous(problem, "imu_gyroscope", list(RADIANS))
    return readings[unit], f"accelerometer and gyroscope in {unit}/s"


def _fuse(times: np.ndarray, rates: np.ndarray, force: np.ndarray) -> Rotation:
    """VQF's offline filter (Laidig and Seel, 2023), which wants evenly spaced samples."""
    from scipy.interpolate import make_interp_spline
    from vqf import offlineVQF

    quaternions = []
    for run in np.split(np.arange(len(times)), np.flatnonzero(np.diff(times) > _LONGEST_STEP) + 1):
        if len(run) == 1:
            quaternions.append(Rotation.align_vectors([0, 0, 1], force[run[0]])[0].as_quat(scalar_first=True))
            continue
        even, step = np.linspace(times[run[0]], times[run[-1]], len(run), retstep=True)
        # The filter takes a rate to hold over the step that ends at its sample.
        turning = make_interp_spline(times[run], rates[run], 1)(even - step / 2)
        felt = make_interp_spline(times[run], force[run], 1)(even)
        fused = offlineVQF(np.ascontiguousarray(turning), np.ascontiguousarray(felt), None, step)["quat6D"]
        quaternions.append(make_interp_spline(even, fused, 1)(times[run]))
    return Rotation.from_quat(np.vstack(quaternions), scalar_first=True)
