"""Finding a frame's files by its name."""

import unicodedata
from collections.abc import Container
from pathlib import Path

from seascaffold.errors import InputError

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}


def visible_entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder} cannot be listed: {error.strerror}. Check the data set.") from None


def pictures_in(folder: Path) -> dict[str, Path]:
    """Each picture under its stem. A folder that is absent has none."""
    pictures: dict[str, Path] = {}
    for path in visible_entries(folder) if folder.is_dir() else []:
        if path.suffix.lower() in SUFFIXES:
            other = pictures.setdefault(composed(path.stem), path)
            if other != path:
                raise InputError(f"{other} and {path} would be the same frame. Rename or remove one.")
    return pictures


def composed(name: str) -> str:
    """macOS stores an accent apart from its letter, and editors store them as one."""
    return unicodedata.normalize("NFC", name)


def stem_of(written: str) -> str:
    """A frame's stem, from its stem, its file name or its path."""
    name = composed(written.strip()).replace("\\", "/").rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    return stem if dot + suffix.lower() in SUFFIXES else name


def refuse_strays(pictures: dict[str, Path], frames: Container[str]) -> None:
    """A misnamed mask would otherwise go unused without a word."""
    for stem, path in pictures.items():
        if stem not in frames:
            raise InputError(f"{path} belongs to no frame. Name it as its frame is named, or remove it.")
