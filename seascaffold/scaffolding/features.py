"""The feature store: what a teacher network saw in each training frame."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seascaffold.datasets.store import Arrays, Store, write_store
from seascaffold.errors import InputError


@dataclass(frozen=True, eq=False)
class Features:
    """Encoder maps (channels, rows, columns) and class probabilities (3, rows, columns)."""

    levels: list[np.ndarray]
    prediction: np.ndarray


def write_features(path: Path, frames: Iterable[tuple[str, Features]], count: int) -> None:
    def encoded() -> Iterator[tuple[str, Arrays]]:
        for index, (name, features) in enumerate(frames):
            arrays = {f"level{number}": level for number, level in enumerate(features.levels)}
            arrays = {key: array.astype(np.float16, copy=False) for key, array in arrays.items()}
            arrays["prediction"] = features.prediction.astype(np.float16, copy=False)
            if index == 0:
                _require_space(path, count * sum(array.nbytes for array in arrays.values()))
            yield name, arrays

    write_store(path, encoded())


def _require_space(path: Path, size: int) -> None:
    needed, free = 2 * size, shutil.disk_usage(path.parent).free
    if needed > free:
        raise InputError(
            f"{path} and its cached copy need {needed / 1e9:.1f} GB, but {free / 1e9:.1f} GB are free. "
            "Free some space, or list fewer features.levels."
        )


class FeatureFile:
    def __init__(self, path: Path) -> None:
        self._store = Store(path)
        self.names = self._store.names

    def __getitem__(self, name: str) -> Features:
        arrays = {key: array.astype(np.float32) for key, array in self._store[name].items()}
        prediction = arrays.pop("prediction")
        return Features(list(arrays.values()), prediction)
