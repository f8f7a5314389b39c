"""Partial and pseudo labels, and their file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seascaffold.datasets.store import Arrays, Store, write_store


@dataclass(frozen=True, eq=False)
class Labels:
    """Both are (3, height, width). Certainties need not sum to 1; on the hull no class is allowed."""

    certainty: np.ndarray
    allowed: np.ndarray


def write_labels(path: Path, frames: Iterable[tuple[str, Labels]]) -> None:
    write_store(path, ((name, _encode(labels)) for name, labels in frames), compress=True)


def _encode(labels: Labels) -> Arrays:
    certainty = (labels.certainty * 255 + 0.5).astype(np.uint8)
    return {"certainty": certainty, "allowed": np.packbits(labels.allowed, axis=-1)}


class LabelFile:
    def __init__(self, path: Path) -> None:
        self._store = Store(path)
        self.names = self._store.names

    def __getitem__(self, name: str) -> Labels:
        arrays = self._store[name]
        allowed = np.unpackbits(arrays["allowed"], axis=-1, count=arrays["certainty"].shape[-1])
        return Labels(arrays["certainty"] / np.float32(255), allowed.view(bool))
