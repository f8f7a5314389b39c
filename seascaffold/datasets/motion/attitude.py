"""The boat's attitude from an IMU's samples, whichever way the sensor and its world lie."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.cells import refuse_restarts
from seascaffold.datasets.motion.orientation import agreement, sensor_orientation
from seascaffold.datasets.motion.samples import Ambiguous, Conventions, Motion
from seascaffold.errors import InputError

# Forward, back, right, left, down and up, in the boat's axes.
_DIRECTIONS = dict(zip("fbrldu", np.kron(np.eye(3), [[1], [-1]]), strict=True))
_HALF_TURN = Rotation.from_rotvec([np.pi, 0, 0])
_UPRIGHT = np.cos(np.radians(45))


@dataclass(frozen=True, eq=False)
class AttitudeLog:
    """Strictly rising `times` in seconds, and the attitude at each, as `geometry.attitude` defines it.

    `axes` says where the sensor's x, y and z point. `assumed` axes have nothing in the log to confirm them.
    """

    times: np.ndarray
    attitudes: Rotation
    axes: str
    assumed: bool
    basis: str


def attitude_of(motion: Motion, conventions: Conventions | None = None) -> AttitudeLog:
    """Unless the conventions say otherwise, the sensor's x is taken to point forward."""
    conventions = conventions or Conventions()
    motion = _usable(motion)
    orientation, basis = sensor_orientation(motion, conventions)
    if motion.accelerometer is not None:
        z_up = agreement(orientation, motion.accelerometer) > 0
        axes = conventions.imu_axes or _axes(motion, orientation.as_matrix()[:, 2] * (-1 if z_up else 1))
    else:
        axes = conventions.imu_axes or ("flu" if motion.from_ros else "frd")
        z_up = np.median(orientation.as_matrix()[:, 2] @ sensor_to_boat(axes).as_matrix()[2]) < 0
    attitudes = (_HALF_TURN * orientation if z_up else orientation) * sensor_to_boat(axes).inv()
    if np.median(attitudes.as_matrix()[:, 2, 2]) < _UPRIGHT:
        raise Ambiguous(
            f"{motion.source}: with the axes {axes}, the boat lies on its side or upside down",
            "imu_axes",
            _upright_axes(sensor_to_boat(axes).inv().apply(attitudes.as_matrix()[:, 2])),
        )
    assumed = motion.accelerometer is None and not conventions.imu_axes and not motion.from_ros
    return AttitudeLog(motion.times, attitudes, axes, assumed, basis)


def sensor_to_boat(axes: str) -> Rotation:
    if len(axes) == 3 and set(axes) <= set(_DIRECTIONS):
        matrix = np.column_stack([_DIRECTIONS[letter] for letter in axes])
        if np.linalg.det(matrix) > 0.5:
            return Rotation.from_matrix(matrix)
    raise InputError(
        f"--imu-axes {axes} is not a right-handed set of axes. Say where the sensor's x, y and z point, with "
        "f(orward), b(ack), l(eft), r(ight), u(p) and d(own): frd, flu or rfu, for example."
    )


def _axes(motion: Motion, down: np.ndarray) -> str:
    choices = _upright_axes(down)
    if choices[0] not in ("frd", "flu"):
        problem = f"{motion.source}: the sensor's z is not vertical, so any other axis may point forward"
        raise Ambiguous(problem, "imu_axes", choices)
    return choices[0]


def _upright_axes(down: np.ndarray) -> list[str]:
    """The four ways to lie that fit gravity (samples, 3) in the sensor's axes."""
    letters = {tuple(direction): letter for letter, direction in _DIRECTIONS.items()}
    directions = np.array(list(_DIRECTIONS.values()))
    z = directions[np.argmax(directions @ np.median(down, axis=0))]
    matrices = (np.array([x, np.cross(z, x), z]) for x in directions if x @ z == 0)
    return ["".join(letters[tuple(axis)] for axis in matrix.T) for matrix in matrices]


def _usable(motion: Motion) -> Motion:
    """In order of time, with one sample a time, and without the readings that the sensor left blank."""
    refuse_restarts(motion.source, motion.times)
    _, kept = np.unique(motion.times, return_index=True)
    if len(kept) < max(2, len(motion.times) / 8):
        raise InputError(f"{motion.source} has too few distinct times. Give a log whose times have decimals.")
    readings = {}
    for name in ("quaternions", "angles", "gyroscope", "accelerometer"):
        values = getattr(motion, name)
        readings[name] = None if values is None or _is_blank(name, values) else values
    if (quaternions := readings["quaternions"]) is not None:
        kept = kept[quaternions[kept].any(axis=1)]  # a filter gives zeros while it starts
    for name, values in readings.items():
        if values is not None and not (finite := np.isfinite(values[kept]).all(axis=1)).all():
            raise InputError(
                f"{motion.source} has NaN in its {name} at {motion.times[kept][finite.argmin()]:.3f} s. "
                "Remove such samples, or import without the IMU."
            )
    changes = {name: None if values is None else values[kept] for name, values in readings.items()}
    return replace(motion, times=motion.times[kept], **changes)  # type: ignore[arg-type]


def _is_blank(name: str, values: np.ndarray) -> bool:
    if name == "accelerometer" and np.isfinite(values).all():
        # With gravity taken out, what is left is small or has no steady size.
        low, middle, high = np.percentile(np.linalg.norm(values, axis=1), [25, 50, 75])
        return bool(low < 0.7 * max(high, 1) and not 8 < middle < 12)
    if name == "quaternions":
        return bool(not values.any() or (values == (0, 0, 0, 1)).all())
    return bool(np.isnan(values).all())
