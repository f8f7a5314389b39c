"""What every kind of recording gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from seascaffold.datasets.calibration import Calibration
from seascaffold.datasets.motion.samples import Motion


@dataclass(frozen=True)
class Shot:
    """A frame that is decoded only on demand. Ask a video's for its `image` before taking the next.

    `name` has no suffix, and has folders where a picture lies in a subfolder. `time` is in seconds, if known.
    `original` gives the suffix and bytes of a frame that is a picture file already.
    """

    name: str
    time: float | None
    decode: Callable[[], np.ndarray]
    original: Callable[[], tuple[str, bytes]] | None = None

    @cached_property
    def image(self) -> np.ndarray:
        """RGB (height, width, 3), upright and in 8 bits."""
        return self.decode()


class Recording(ABC):
    """Iterate over it for its shots, in order. `count` is how many it claims to have."""

    path: Path
    count: int
    topic: str = ""
    """Of a bag's images."""

    @abstractmethod
    def __iter__(self) -> Iterator[Shot]: ...

    def motion(self) -> Motion | None:
        """Its IMU's samples, on the shots' clock. `motion.attitude.attitude_of` makes sense of them."""
        return None

    def calibration(self) -> Calibration | None:
        return None


def numbered(number: int) -> str:
    """The name that CVAT gives a video's frame too."""
    return f"frame_{number:06}"
