"""Opening a picture's file, and what its header tells without decoding it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import cv2
from PIL import ExifTags, Image

from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size

MAX_PIXELS = 80_000_000
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP")


@contextmanager
def open_picture(path: Path | str, content: io.BytesIO | None = None) -> Iterator[Image.Image]:
    """The picture with only its header read."""
    try:
        with Image.open(content or path, formats=_FORMATS) as picture:
            require_within_limit(path, picture.size)
            if picture.mode in ("F", "I"):
                raise InputError(f"{path} has 32-bit or signed values. Save it with 8 or 16 bits, unsigned.")
            yield picture
    except Image.DecompressionBombError:
        raise _too_large(path) from None
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Restore it, or correct its name.") from None
    except OSError, ValueError, SyntaxError, cv2.error:
        raise unreadable(path) from None


def require_within_limit(place: Path | str, size: Size) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise _too_large(place)


def _too_large(place: Path | str) -> InputError:
    return InputError(f"{place} is over the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down.")


def unreadable(path: Path | str) -> InputError:
    return InputError(
        f"{path} is not a readable image: it is cut short, damaged or of another kind. Replace it."
    )


def read_size(path: Path) -> Size:
    """Of the upright image, without decoding it."""
    with open_picture(path) as picture:
        turned = _exif(picture).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (picture.height, picture.width) if turned else picture.size


def exif_time(path: Path) -> float | None:
    """When the picture was taken, as Unix time. It is UTC unless the camera noted an offset."""
    with open_picture(path) as picture:
        tags, names = _exif(picture).get_ifd(ExifTags.IFD.Exif), ExifTags.Base
    fraction, zone = tags.get(names.SubsecTimeOriginal) or "0", tags.get(names.OffsetTimeOriginal) or "Z"
    try:
        written = f"{tags[names.DateTimeOriginal]}.{fraction.strip()[:6]}{zone}"
        return datetime.strptime(written, "%Y:%m:%d %H:%M:%S.%f%z").timestamp()
    except KeyError, ValueError:
        return None


def _exif(picture: Image.Image) -> Image.Exif:
    """A PNG's own method would decode the picture, to look behind it."""
    return Image.Image.getexif(picture)
