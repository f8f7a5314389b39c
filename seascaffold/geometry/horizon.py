"""The horizon as a curve across the frame."""

from dataclasses import dataclass

import numpy as np

from seascaffold.geometry.camera import Size


@dataclass(frozen=True, eq=False)
class Horizon:
    """Both arrays hold fractions of the frame's height, at evenly spaced x from border to border.

    So one horizon fits the frame at any size. `heights` leaves [0, 1] where the horizon is out of view.
    Within `band` above and below it, both water and sky are possible.
    """

    heights: np.ndarray
    band: np.ndarray

    def rows(self, size: Size) -> np.ndarray:
        """The y of the horizon (width,) in the middle of each pixel column."""
        return _in_pixels(self.heights, size)

    def band_rows(self, size: Size) -> np.ndarray:
        """Half the height of the band (width,) in each pixel column."""
        return _in_pixels(self.band, size)

    def below(self, size: Size) -> np.ndarray:
        """The pixels (height, width) whose centre is below the horizon."""
        return np.arange(size[1])[:, None] + 0.5 > self.rows(size)


def _in_pixels(fractions: np.ndarray, size: Size) -> np.ndarray:
    width, height = size
    return height * np.interp(np.arange(width) + 0.5, np.linspace(0, width, len(fractions)), fractions)
