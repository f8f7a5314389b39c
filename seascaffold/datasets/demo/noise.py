"""Smooth random textures that tile."""

import cv2
import numpy as np
from scipy import fft


def tiling_noise(
    rng: np.random.Generator, shape: tuple[int, int], grain: float, falloff: float
) -> np.ndarray:
    """Noise of unit deviation, with features of up to about `grain` texels. `falloff` damps finer ones."""
    frequency = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1])).astype(np.float32)
    spectrum = fft.rfft2(rng.standard_normal(shape, np.float32)) / (1 + (frequency * grain) ** 2) ** (
        falloff / 2
    )
    noise = fft.irfft2(spectrum, shape)
    return (noise - noise.mean()) / noise.std()


def look_up(texture: np.ndarray, x: np.ndarray, y: np.ndarray, border: int = cv2.BORDER_WRAP) -> np.ndarray:
    return cv2.remap(
        texture, np.asarray(x, np.float32), np.asarray(y, np.float32), cv2.INTER_LINEAR, None, border
    )
