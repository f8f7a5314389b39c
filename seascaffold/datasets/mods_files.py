"""The three kinds of text file in the MODS layout: annotations, coverage and calibration."""

from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, FiniteFloat, ValidationError

from seascaffold.datasets.documents import read_text
from seascaffold.errors import InputError

MAX_JSON_BYTES = 2**28
MAX_CALIBRATION_BYTES = 2**14
MAX_COORDINATE = 100_000


def _inside_its_folder(path: str) -> str:
    parts = [part for part in path.strip().replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or ".." in parts or ":" in parts[0] or "\0" in path:
        raise ValueError("must name something inside the data set")
    return "/".join(parts)


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


_RelativePath = Annotated[str, AfterValidator(_inside_its_folder)]
_Id = Annotated[int | str, Field(union_mode="left_to_right")]  # "7" is 7
_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Axis = Annotated[list[_Coordinate], BeforeValidator(_as_list)]


class EdgeEntry(BaseModel):
    x_axis: _Axis
    y_axis: _Axis


class ObstacleEntry(BaseModel):
    id: _Id | None = None
    type: str
    bbox: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate]
    area: FiniteFloat


class FrameEntry(BaseModel):
    image_file_name: _RelativePath
    exhaustive: bool
    roll: FiniteFloat
    pitch: FiniteFloat
    water_edges: list[EdgeEntry]
    obstacles: list[ObstacleEntry]


class SequenceEntry(BaseModel):
    path: _RelativePath
    exhaustive: bool
    frames: list[FrameEntry]


class _Dataset(BaseModel):
    sequences: list[SequenceEntry]


class _AnnotationFile(BaseModel):
    dataset: _Dataset


class CoverageEntry(BaseModel):
    id: _Id
    expected_coverage: Annotated[float, Field(ge=0)]
    p_above_water_edge: float


class _CoverageFrame(BaseModel):
    obstacles: list[CoverageEntry]


class _CoverageSequence(BaseModel):
    frames: list[_CoverageFrame]


class _CoverageFile(BaseModel):
    sequences: list[_CoverageSequence]


def read_sequences(path: Path) -> list[SequenceEntry]:
    return _read_json(path, _AnnotationFile).dataset.sequences


def read_coverage(path: Path, sequences: list[SequenceEntry]) -> list[list[list[CoverageEntry]]]:
    """The entries of each frame of each sequence; none without the file."""
    if not path.exists():
        return [[[] for _ in sequence.frames] for sequence in sequences]
    listed = _read_json(path, _CoverageFile).sequences
    if [len(sequence.frames) for sequence in listed] != [len(sequence.frames) for sequence in sequences]:
        raise InputError(
            f"{path} does not have the sequences and frames of mods.json. "
            "List them all in the same order, or remove the file."
        )
    return [[frame.obstacles for frame in sequence.frames] for sequence in listed]


def read_calibration(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The camera matrix (3, 3) and the distortion coefficients."""
    text = read_text(path, MAX_CALIBRATION_BYTES)
    remedy = "Save the 3x3 camera matrix as M1 and the distortion coefficients as D1 with cv2.FileStorage."
    storage = cv2.FileStorage()
    try:
        storage.open(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        matrix, distortion = (np.array(storage.getNode(key).mat(), float) for key in ("M1", "D1"))
    except cv2.error:
        raise InputError(f"{path} is not an OpenCV calibration file. {remedy}") from None
    if matrix.shape != (3, 3) or not np.isfinite(matrix).all() or min(matrix.diagonal()) <= 0:
        raise InputError(f"{path} has no valid M1. {remedy}")
    if distortion.size not in (4, 5, 8, 12, 14) or not np.isfinite(distortion).all():
        raise InputError(f"{path} has no valid D1. {remedy}")
    return matrix, distortion.ravel()


def _read_json[File: BaseModel](path: Path, schema: type[File]) -> File:
    try:
        return schema.model_validate_json(read_text(path, MAX_JSON_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{path}: {first['msg']}. Correct {place}.") from None
