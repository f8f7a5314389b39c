"""A data set's source files, in lists that each change only with the part that they describe."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, PlainSerializer

from seascaffold.datasets.index import Split
from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.errors import InputError


def digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:24]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Restore or remove it.") from None


Source = Annotated[
    Path,
    PlainSerializer(lambda path: {"path": path.as_posix(), "digest": digest(path)}),
    BeforeValidator(lambda stored: stored["path"] if isinstance(stored, dict) else stored),
]
"""A path that is stored with a hash of its file, so that the list changes when the file does."""


class FrameSources(BaseModel):
    """The frames that one camera took."""

    images: dict[str, Source]
    splits: dict[str, Split]
    hull: Source | None = None


class AnnotationSources(BaseModel):
    """An entry's frame is `prefix` and its stem. `unlisted` are images that belong to neither split."""

    file: Source
    dialect: Literal["voyages", "slr"]
    prefix: str = ""
    unlisted: list[str] = []


class BoxSources(BaseModel):
    """The files that may hold boxes with classes. `unlisted` are images that belong to neither split."""

    annotations: list[AnnotationSources] = []
    coco: list[Source] = []
    checked: Source | None = None
    unlisted: list[str] = []


class HorizonSources(BaseModel):
    """`times` holds the frames that take their attitude from `log`."""

    masks: dict[str, Source]
    calibration: Source | None = None
    log: Source | None = None
    times: dict[str, float] = {}


class Inventory(BaseModel):
    """`masks` are the validation frames' dense masks. The `training_masks` are not even opened to hash."""

    frames: list[FrameSources] = []
    annotations: list[AnnotationSources] = []
    boxes: BoxSources = BoxSources()
    horizon: list[HorizonSources] = []
    masks: dict[str, Source] = {}
    training_masks: dict[str, Path] = {}


def write_inventory(folder: Path, inventory: Inventory) -> None:
    for part in Inventory.model_fields:
        write_json(folder / f"{part}.json", inventory.model_dump(mode="json", include={part}, warnings=False))


def read_inventory(path: Path) -> Inventory:
    """One list; the other parts stay empty."""
    return Inventory.model_validate(read_json(path))


def read_validation_masks(path: Path) -> dict[str, Path]:
    return read_inventory(path).masks
