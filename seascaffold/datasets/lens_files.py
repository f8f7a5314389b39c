"""The calibration files of OpenCV, ROS and Kalibr, and this project's own."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from seascaffold.datasets.calibration import MODELS, Calibration, named_lens
from seascaffold.datasets.documents import load_document, read_text, read_xml, validated
from seascaffold.datasets.headers import squash
from seascaffold.datasets.motion.attitude import AttitudeLog, sensor_to_boat
from seascaffold.errors import InputError
from seascaffold.geometry.attitude import camera_to_world
from seascaffold.geometry.camera import Size

MAX_BYTES = 2**22  # OpenCV's samples also save every corner that they found
_MATRIX = ("cameramatrix", "k", "mtx", "intrinsicmatrix", "intrinsic", "intrinsics")
_DISTORTION = ("distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "dist", "d")


@dataclass(frozen=True, eq=False)
class Lens:
    """Kalibr also measures the rotation from the camera's axes to the IMU's."""

    calibration: Calibration
    camera_to_imu: Rotation | None = None

    def mounting(self, log: AttitudeLog) -> Rotation:
        if self.camera_to_imu is None:
            return self.calibration.mounting.rotation()
        level = Rotation.identity()
        return sensor_to_boat(log.axes) * self.camera_to_imu * camera_to_world(level, level).inv()


def read_lens(path: Path, frame_size: Size, *, camera: str | None = None, rectified: bool = False) -> Lens:
    """`camera` is a name or a topic, and picks one of a Kalibr chain. `rectified` frames are undistorted."""
    document = _document(path)
    try:
        if "matrix" in document or "field_of_view" in document:
            return Lens(validated(path, document, Calibration))
        part = _pick(path, _cameras(document), camera) or document
        fields = {squash(str(key)): value for key, value in part.items()}
        return Lens(_calibration(path, fields, frame_size, rectified), _camera_to_imu(fields))
    except AttributeError, KeyError, TypeError, ValueError:
        raise InputError(
            f"{path} is not a calibration: it needs a 3x3 camera_matrix and distortion_coefficients, or "
            "Kalibr's intrinsics. Give a file from OpenCV, ROS or Kalibr, or --field-of-view."
        ) from None


def _document(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".xml":
        parts = {
            part.tag: part.findtext("data", part.text or "").split() for part in read_xml(path, MAX_BYTES)
        }
        return {name: words[0] if len(words) == 1 else words for name, words in parts.items()}
    # OpenCV's first line and its tags are not YAML's, and `rostopic echo` ends each message with dashes.
    text = re.sub(r"^%YAML.*|!!opencv-\w+", "", read_text(path, MAX_BYTES), flags=re.MULTILINE)
    first = next((part for part in re.split(r"(?m)^---\s*$", text) if re.search(r"(?m)^[^#\n]*:", part)), "")
    document = load_document(path, re.sub(r"(?m)^(\s*\w+):(?=[\[\d])", r"\1: ", first.replace("\t", " ")))
    return document if isinstance(document, dict) else {}


def _cameras(document: dict[str, Any]) -> dict[str, Any]:
    """Those of a Kalibr chain, or of OpenCV's stereo pair: M1 or K1 with D1, and so on."""
    pair = {
        f"cam{name[1]}": document | {"K": matrix, "D": document[f"D{name[1]}"]}
        for name, matrix in document.items()
        if re.fullmatch(r"[MK]\d", str(name)) and isinstance(matrix, dict | list)
    }
    return pair | {name: part for name, part in document.items() if re.fullmatch(r"cam\d+", str(name))}


def _pick(path: Path, chain: dict[str, Any], camera: str | None) -> dict[str, Any] | None:
    if len(chain) < 2:
        return next(iter(chain.values()), None)
    for name, part in chain.items():
        if camera and camera.removesuffix("/compressed") in (name, part.get("rostopic")):
            return part
    raise InputError(f"{path} has several cameras. Choose one of {', '.join(chain)} with --camera.")


def _calibration(path: Path, fields: dict[str, Any], frame_size: Size, rectified: bool) -> Calibration:
    if (projection := str(fields.get("cameramodel", "pinhole"))).lower() not in MODELS:
        raise InputError(f"{path}: the camera model {projection} is unknown. Calibrate as pinhole-equi.")
    matrix, distortion = _values(fields, *_MATRIX), _values(fields, *_DISTORTION, "distortion")
    if len(matrix) == 4:
        matrix = np.array([matrix[0], 0, matrix[2], 0, matrix[1], matrix[3], 0, 0, 1])
    matrix, model = matrix.reshape(3, 3), _model(path, fields, distortion)
    if rectified:
        if not fields.keys() & {"projectionmatrix", "p"}:
            raise InputError(
                f"{path} has no projection_matrix for --rectified frames. Give their own matrix."
            )
        matrix, distortion = _values(fields, "projectionmatrix", "p").reshape(3, 4)[:, :3], np.zeros(0)
    calibration = named_lens(path, _size(path, fields, matrix, frame_size), matrix, distortion, model)
    return calibration.model_copy(update={"clock_offset": float(fields.get("timeshiftcamimu", 0))})


def _values(fields: dict[str, Any], *names: str) -> np.ndarray:
    """Flat, from the first of the `names` that is there."""
    value = fields[next((name for name in names if name in fields), "")]
    return np.array(value["data"] if isinstance(value, dict) else value, float).ravel()


def _model(path: Path, fields: dict[str, Any], distortion: np.ndarray) -> str:
    if "distortionmodel" in fields:
        return str(fields["distortionmodel"])
    if (named := str(fields.get("cameramodel", "pinhole"))).lower() != "pinhole":
        return named  # where some versions of ROS's calibrator put it
    if "fisheyemodel" in fields:
        return "fisheye" if int(fields["fisheyemodel"]) else "pinhole"
    if len(distortion) == 4 and distortion.any():
        raise InputError(
            f"{path}: four distortion coefficients may be a fisheye's or a pinhole's. "
            "Add `distortion_model: equidistant` or `distortion_model: radtan` to the file."
        )
    return "pinhole"


def _size(path: Path, fields: dict[str, Any], matrix: np.ndarray, frame_size: Size) -> Size:
    for prefix in ("image", ""):
        if f"{prefix}width" in fields:
            return int(fields[f"{prefix}width"]), int(fields[f"{prefix}height"])
    if listed := fields.keys() & {"resolution", "imagesize", "cameraresolution"}:
        width, height = _values(fields, *sorted(listed))
        return int(width), int(height)
    if np.abs(matrix[:2, 2] / frame_size - 0.5).max() > 0.06:
        raise InputError(f"{path} seems to be for frames of another size. Add image_width and image_height.")
    return frame_size


def _camera_to_imu(fields: dict[str, Any]) -> Rotation | None:
    if fields.keys().isdisjoint({"tcamimu", "timucam"}):
        return None
    rotation = Rotation.from_matrix(_values(fields, "tcamimu", "timucam").reshape(4, 4)[:3, :3])
    return rotation.inv() if "tcamimu" in fields else rotation
