"""Finding a frame's files by its name."""

import unicodedata
from collections.abc import Callable, Container, Iterable
from pathlib import Path

from seascaffold.errors import InputError

MAX_DEPTH = 8
SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}


def visible_entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder} cannot be listed: {error.strerror}. Check the data set.") from None


def files_under(
    folder: Path, enter: Callable[[Path], bool] = Path.is_dir, depth: int = MAX_DEPTH
) -> list[Path]:
    """In every subfolder. One that it is not to `enter` is listed like a file."""
    if depth < 0:
        raise InputError(f"{folder} is over {MAX_DEPTH} folders deep. Give the folder that holds the files.")
    entries = (entry for entry in visible_entries(folder) if entry.name != "__MACOSX")
    return [
        file
        for entry in entries
        for file in (files_under(entry, enter, depth - 1) if enter(entry) else [entry])
    ]


def pictures_in(folder: Path) -> dict[str, Path]:
    """Each picture under its stem. A folder that is absent has none."""
    return pictures_among(visible_entries(folder) if folder.is_dir() else [], folder)


def pictures_among(files: Iterable[Path], folder: Path) -> dict[str, Path]:
    """Each picture under its path from `folder`, without the suffix."""
    pictures: dict[str, Path] = {}
    for path in files:
        if path.suffix.lower() in SUFFIXES:
            name = "/".join([*path.parts[len(folder.parts) : -1], path.stem])
            other = pictures.setdefault(composed(name), path)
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
