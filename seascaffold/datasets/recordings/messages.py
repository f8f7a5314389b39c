"""What ROS's sensor_msgs hold."""

import re
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from seascaffold.datasets.calibration import Calibration, named_lens
from seascaffold.datasets.images import decode_image
from seascaffold.datasets.picture_files import require_within_limit
from seascaffold.errors import InputError

# Channels, and the conversion to RGB.
_ENCODINGS = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "8uc1": (1, cv2.COLOR_GRAY2RGB),
    "8uc3": (3, cv2.COLOR_BGR2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerRGGB2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerBGGR2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGBRG2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGRBG2RGB),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
}


def stamp_of(message: Any) -> float:
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def image_of(message: Any, place: str) -> np.ndarray:
    """RGB (height, width, 3) from an Image or a CompressedImage."""
    if hasattr(message, "format"):
        image = decode_image(message.data.tobytes(), place)
        if mosaic := re.match(r"bayer_[rgb]{4}", message.format):
            return _converted(image[..., :1], mosaic[0])
        return image
    encoding = re.sub(r"(8|16)$", "", message.encoding.lower())
    if encoding not in _ENCODINGS:
        raise InputError(f"{place} has the encoding {message.encoding}. Choose another with --image-topic.")
    require_within_limit(place, (message.width, message.height))
    channels, depth = _ENCODINGS[encoding][0], 2 if message.encoding.endswith("16") else 1
    row = message.width * channels * depth
    if not 0 < row * message.height <= len(message.data) or len(message.data) % message.height:
        raise InputError(f"{place} has fewer bytes than its size needs. Record or copy the bag again.")
    upper = 0 if message.is_bigendian else depth - 1
    pixels = message.data.reshape(message.height, -1)[:, upper:row:depth]
    return _converted(pixels.reshape(message.height, message.width, channels), encoding)


def _converted(pixels: np.ndarray, encoding: str) -> np.ndarray:
    code = _ENCODINGS[encoding][1]
    return pixels.copy() if code is None else cv2.cvtColor(np.ascontiguousarray(pixels), code)


def original_of(message: Any) -> Callable[[], tuple[str, bytes]] | None:
    """A CompressedImage's JPEG, which need not be encoded again."""
    if message.data[:2].tobytes() != b"\xff\xd8" or message.format.startswith("bayer"):
        return None
    return lambda: (".jpg", message.data.tobytes())


def calibration_of(info: Any, place: str, *, rectified: bool) -> Calibration | None:
    """None for an uncalibrated camera, which publishes zeros. ROS 1 has its fields in upper case."""
    raw, distortion, projection = (getattr(info, key) for key in ("kdp" if hasattr(info, "k") else "KDP"))
    if not np.any(raw):
        return None
    matrix = np.reshape(projection, (3, 4))[:, :3] if rectified else np.reshape(raw, (3, 3))
    shift = np.array([[0, 0, info.roi.x_offset], [0, 0, info.roi.y_offset], [0, 0, 0]])
    size = info.roi.width or info.width, info.roi.height or info.height
    return named_lens(place, size, matrix - shift, [] if rectified else distortion, info.distortion_model)
