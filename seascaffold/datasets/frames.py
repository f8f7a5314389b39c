"""The canonical frames: every image at the working size, with the pixels of the boat's own hull."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.store import Arrays, Store, write_store

# A tenth of the size of raw pixels, and as quick to read.
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 97, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


@dataclass(frozen=True, eq=False)
class Frame:
    """`image` is RGB (height, width, 3). `hull` (height, width) is True where no label applies."""

    image: np.ndarray
    hull: np.ndarray


def write_frames(path: Path, frames: Iterable[tuple[str, Frame]]) -> None:
    write_store(path, ((name, _encode(frame)) for name, frame in frames), compress=True)


def _encode(frame: Frame) -> Arrays:
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(frame.image, cv2.COLOR_RGB2BGR), _JPEG)
    return {"jpeg": jpeg, "hull": frame.hull.view(np.uint8)}


class Frames:
    def __init__(self, path: Path) -> None:
        self._store = Store(path)
        self.names = self._store.names

    def __getitem__(self, name: str) -> Frame:
        image = cv2.imdecode(self._store.array(name, "jpeg"), cv2.IMREAD_COLOR_RGB)
        return Frame(np.asarray(image), self.hull(name))

    def hull(self, name: str) -> np.ndarray:
        return self._store.array(name, "hull").view(bool)
