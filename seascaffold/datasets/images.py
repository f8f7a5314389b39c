"""Reading and writing pictures."""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageOps

from seascaffold.datasets.classes import PALETTE, UNKNOWN
from seascaffold.datasets.picture_files import open_picture, unreadable
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size


def read_image(path: Path) -> np.ndarray:
    """RGB (height, width, 3), upright and in 8 bits."""
    with open_picture(path):
        return _decoded(path.read_bytes(), path)


def decode_image(content: bytes, place: str) -> np.ndarray:
    """As `read_image`, from a file's bytes. Errors name the `place`."""
    with open_picture(place, io.BytesIO(content)):
        return _decoded(content, place)


def _decoded(content: bytes, place: Path | str) -> np.ndarray:
    # OpenCV decodes twice as fast as Pillow. Unlike imread, imdecode refuses a truncated JPEG.
    image = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR_RGB)
    if image is None:
        raise unreadable(place)
    return image


def read_mask(path: Path) -> np.ndarray:
    """Class numbers (height, width), from grey values, palette indices or `PALETTE`'s colours."""
    with open_picture(path) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        if len(picture.getbands()) == 1 and picture.mode != "P":
            values = np.array(picture)
            if values.max() > 255:
                raise InputError(
                    f"{path} holds the value {values.max()}, which is no class. Correct the mask."
                )
            return values.astype(np.uint8)
        colours = np.asarray(picture.convert("RGBA"))[..., :3]
        grey = (colours == colours[..., :1]).all()
        # A PNG optimiser turns small grey values into a palette, and renumbers them.
        if grey and (picture.mode != "P" or colours.max() <= UNKNOWN):
            return colours[..., 0].copy()
        classes = _classes_by_colour(colours)
        if classes is None and picture.mode != "P":
            raise InputError(
                f"{path} has colours that are no class. Save it as a PNG of the values 0 (obstacle), "
                "1 (water), 2 (sky) and 4 (unknown)."
            )
        return np.array(picture) if classes is None else classes


def _classes_by_colour(colours: np.ndarray) -> np.ndarray | None:
    classes = np.full(colours.shape[:2], UNKNOWN, np.uint8)
    for number, colour in enumerate(PALETTE):
        classes[cv2.inRange(colours, colour, colour) > 0] = number
    return None if colours[classes == UNKNOWN].any() else classes


def read_binary_mask(path: Path) -> np.ndarray:
    """True (height, width) where a picture is neither black nor transparent."""
    with open_picture(path) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.format == "JPEG":
            grey = np.asarray(picture.convert("L"))
            return grey > grey.max() // 2  # compression leaves faint specks in the black
        if len(picture.getbands()) == 1 and picture.mode != "P":
            return np.asarray(picture) != 0
        pixels = np.asarray(picture.convert("RGBA"))
    coloured, opaque = pixels[..., :3].any(axis=-1), pixels[..., 3] > 0
    # Paint on a transparent layer counts even when it is black.
    return coloured & opaque if opaque.all() or (coloured & opaque).any() else opaque


def read_hull(path: Path) -> np.ndarray:
    """True (height, width) on the boat itself."""
    hull = read_binary_mask(path)
    if hull.all():
        raise InputError(f"{path} covers the whole frame. Make it black outside the boat's hull.")
    return hull


def require_same_shape(path: Path, size: Size, frame: Path, frame_size: Size) -> None:
    """A mask or calibration fits a frame that was scaled, but not one that was cropped or turned."""
    if abs(size[0] * frame_size[1] / (size[1] * frame_size[0]) - 1) > 0.01:
        raise InputError(
            f"{path} is for {size[0]}x{size[1]} pixels, but {frame} has {frame_size[0]}x{frame_size[1]}, "
            "another aspect ratio: one of them is cropped, turned or from another camera mode. "
            f"Make {path.name} match the frames, and give each camera mode its own voyage."
        )


def write_image(path: Path, image: np.ndarray) -> None:
    """Write RGB (height, width, 3) or one channel (height, width), in the format of the suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = cv2.cvtColor(image, cv2.COLOR_RGB2BGR) if image.ndim == 3 else image
    path.write_bytes(cv2.imencode(path.suffix, pixels)[1].tobytes())


def size_of(image: np.ndarray) -> Size:
    return image.shape[1], image.shape[0]


def resize_image(image: np.ndarray, size: Size) -> np.ndarray:
    shrinks = size[0] < image.shape[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def resize_mask(mask: np.ndarray, size: Size) -> np.ndarray:
    return cv2.resize(mask.view(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT).view(mask.dtype)
