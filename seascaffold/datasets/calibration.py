"""A voyage's camera: its lens, its mounting on the boat and its clock."""

from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator
from scipy.spatial.transform import Rotation

from seascaffold.datasets.documents import Finite, Schema, parse_yaml, validated
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import rotation_from_angles
from seascaffold.geometry.camera import Camera, Fisheye, Size

Pixels = Annotated[int, Field(gt=1, le=2**16)]
Row = tuple[Finite, Finite, Finite]
MODELS = {
    **dict.fromkeys(("", "none", "pinhole", "plumb_bob", "rational_polynomial"), "pinhole"),
    **dict.fromkeys(("radtan", "radial-tangential"), "pinhole"),
    **dict.fromkeys(("equidistant", "equi", "fisheye", "kannala_brandt"), "fisheye"),
}


class Mounting(Schema):
    roll: Finite = 0
    pitch: Finite = 0
    yaw: Finite = 0

    def rotation(self) -> Rotation:
        return rotation_from_angles(self.roll, self.pitch, self.yaw)


class Calibration(Schema):
    """`clock_offset` is added to a frame's time to get the IMU's."""

    width: Pixels | None = None
    height: Pixels | None = None
    matrix: tuple[Row, Row, Row] | None = None
    distortion: list[Finite] | None = None
    model: Literal["pinhole", "fisheye"] = "pinhole"
    field_of_view: Annotated[Finite, Field(gt=3.2, lt=180)] | None = None  # less would be radians
    mounting: Mounting = Mounting()
    clock_offset: Finite = 0

    @model_validator(mode="after")
    def _describes_one_lens(self) -> Self:
        if (self.width is None) != (self.height is None):
            raise ValueError("give both width and height")
        if self.field_of_view is not None:
            if self.matrix is not None or self.distortion is not None:
                raise ValueError("give field_of_view or matrix and distortion, not both")
            return self
        if self.width is None or self.height is None or self.matrix is None or self.distortion is None:
            raise ValueError("give width, height, matrix and distortion, or else field_of_view")
        if self.model == "fisheye" and len(self.distortion) != 4:
            raise ValueError("a fisheye's distortion must hold k1, k2, k3 and k4")
        if len(self.distortion) not in (0, 4, 5, 8, 12, 14):
            raise ValueError("distortion must hold 0, 4, 5, 8, 12 or 14 of OpenCV's coefficients")
        (fx, _, cx), (_, fy, cy), last = self.matrix
        if last != (0, 0, 1) or min(fx, fy) < self.width / 20:
            raise ValueError("matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], in pixels")
        if not (0 < cx < self.width and 0 < cy < self.height):
            raise ValueError("the matrix's centre is outside width and height: give the calibrated size")
        return self

    def camera(self, frame_size: Size) -> Camera:
        """At the calibrated size, or at `frame_size` if none is given."""
        size = (self.width, self.height) if self.width and self.height else frame_size
        lens = Fisheye if self.model == "fisheye" else Camera
        if self.field_of_view is not None:
            return lens.from_field_of_view(size, self.field_of_view)
        return lens(size, np.array(self.matrix), np.array(self.distortion or [0.0] * 5))


def read_calibration(path: Path) -> Calibration:
    return parse_yaml(path, Calibration)


def named_lens(
    place: Path | str, size: Size, matrix: ArrayLike, distortion: ArrayLike, model: str
) -> Calibration:
    """`model` is the name that ROS or Kalibr gives the distortion."""
    if model.lower() not in MODELS:
        raise InputError(f"{place}: the lens model {model} is unknown. Calibrate as radtan or equidistant.")
    lens = {"width": size[0], "height": size[1], "matrix": np.asarray(matrix).tolist()}
    coefficients = np.ravel(distortion).tolist()
    kind = MODELS[model.lower()] if coefficients else "pinhole"
    if kind == "fisheye" and not any(coefficients[4:]):
        coefficients = coefficients[:4]  # some drivers always publish five
    return validated(place, lens | {"distortion": coefficients, "model": kind}, Calibration)
