"""Partial and pseudo labels, and their file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seascaffold.datasets.classes import UNKNOWN
from seascaffold.datasets.store import Arrays, Store, write_store

FULL_CERTAINTY = 255
"""As it is stored, in a byte."""


@dataclass(frozen=True, eq=False)
class Labels:
    """Both are (3, height, width). Certainties need not sum to 1; on the hull no class is allowed."""

    certainty: np.ndarray
    allowed: np.ndarray

    @property
    def classes(self) -> np.ndarray:
        """The most certain class of each pixel, or UNKNOWN."""
        return np.where(self.certainty.any(axis=0), self.certainty.argmax(axis=0), UNKNOWN)


def write_labels(path: Path, frames: Iterable[tuple[str, Labels]]) -> None:
    write_store(path, ((name, _encode(labels)) for name, labels in frames), compress=True)


def _encode(labels: Labels) -> Arrays:
    certainty = (labels.certainty * FULL_CERTAINTY + 0.5).astype(np.uint8)
    return {"certainty": certainty, "allowed": np.packbits(labels.allowed, axis=-1)}


class LabelFile:
    def __init__(self, path: Path) -> None:
        self._store = Store(path)
        self.names = self._store.names

    def __getitem__(self, name: str) -> Labels:
        certainty, allowed = self.as_bytes(name)
        return Labels(certainty / np.float32(FULL_CERTAINTY), allowed.view(bool))

    def as_bytes(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        certainty, packed = (self._store.array(name, key) for key in ("certainty", "allowed"))
        return certainty, np.unpackbits(packed, axis=-1, count=certainty.shape[-1])
