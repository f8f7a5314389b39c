"""Colour augmentation."""

import cv2
import numpy as np

_TO_GREY = np.tile([0.299, 0.587, 0.114], (3, 1))


def jitter_colour(image: np.ndarray, strength: float, random: np.random.Generator) -> np.ndarray:
    """Change the brightness, contrast, saturation and tint of RGB bytes, as one affine map."""
    brightness, contrast, saturation = 1 + strength * random.uniform(-1, 1, 3)
    tint = 1 + strength / 4 * random.uniform(-1, 1, (3, 1))
    mixing = contrast * (saturation * np.eye(3) + (1 - saturation) * _TO_GREY)
    offset = np.full((3, 1), 128 * (1 - contrast))
    return cv2.transform(image, brightness * tint * np.hstack([mixing, offset]))
