"""Reading and writing pictures."""

from pathlib import Path

import cv2
import numpy as np

from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size


def read_image(path: Path) -> np.ndarray:
    """RGB (height, width, 3), upright and in 8 bits."""
    image = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if image is None:
        raise InputError(f"{path} is not a readable image. Replace or remove it.")
    return image


def read_mask(path: Path) -> np.ndarray:
    """The values (height, width) of a one-channel picture."""
    mask = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if mask is None:
        raise InputError(f"{path} is not a readable image. Replace or remove it.")
    return mask


def read_binary_mask(path: Path) -> np.ndarray:
    """True (height, width) where a picture is not black."""
    return read_mask(path) > 0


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
