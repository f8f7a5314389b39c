"""A picture, or a folder of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from seascaffold.datasets.images import read_image
from seascaffold.datasets.layouts.pictures import files_under, pictures_among
from seascaffold.datasets.picture_files import exif_time
from seascaffold.datasets.recordings.recording import Recording, Shot
from seascaffold.errors import InputError

# Labels that lie among the frames in exports and in this project's layouts.
_NOT_FRAMES = re.compile(r"masks|imus|horizons|hull\.png|segmentation(class|object)\w*|\w*visualization")
_UNIX_TIME = re.compile(r"(?<!\d)(1\d{9})(?:[._](\d{1,9})|((?:\d{3}){0,3}))(?!\d)")
_DATE = re.compile(
    r"(?<!\d)(20\d\d)[-_]?(\d\d)[-_]?(\d\d)[-_T ]?"
    r"(\d\d)[-_:.]?(\d\d)[-_:.]?(\d\d)(?:[-_.]?(\d{3}|\d{6}))?(?!\d)"
)


class Stills(Recording):
    """A shot's time is the Unix time or date in its name, or else its EXIF time."""

    def __init__(self, path: Path, files: list[Path] | None = None) -> None:
        self.path = path
        if path.is_dir():
            files = files or [file for file in files_under(path) if is_frame(file.relative_to(path))]
        found = pictures_among([path] if files is None else files, path if path.is_dir() else path.parent)
        if not found:
            raise InputError(f"{path} holds no image. Give a folder of JPEG, PNG, BMP, TIFF or WebP files.")
        self.files = {name: found[name] for name in sorted(found, key=_counting_order)}
        self.count = len(found)

    def __iter__(self) -> Iterator[Shot]:
        for name, file in self.files.items():
            time = time_in_name(file.stem) or exif_time(file)
            yield Shot(name, time, partial(read_image, file), partial(_original, file))


def time_in_name(name: str) -> float | None:
    """From 1718971200.25, the same in ms, µs or ns, or 20240621_120000_250, which is taken as UTC."""
    if unix := _UNIX_TIME.search(name):
        return float(f"{unix[1]}.{unix[2] or unix[3] or 0}")
    if date := _DATE.search(name):
        with suppress(ValueError):
            whole = datetime.strptime("".join(date.groups()[:6]), "%Y%m%d%H%M%S").replace(tzinfo=UTC)
            return whole.timestamp() + float(f"0.{date[7] or 0}")
    return None


def is_frame(relative: Path) -> bool:
    return not any(_NOT_FRAMES.fullmatch(part.lower()) for part in relative.parts)


def _counting_order(name: str) -> tuple[str, str]:
    """A folder's pictures stay together, and 2 comes before 10."""
    folder, _, stem = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name).rpartition("/")
    return folder, stem


def _original(file: Path) -> tuple[str, bytes]:
    return file.suffix, file.read_bytes()
