"""An HDF5 file of named arrays for each frame, written and read one frame at a time."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import h5py
import numpy as np

from seascaffold.errors import InputError

FORMAT = 1
Arrays = Mapping[str, np.ndarray]
_METADATA_BYTES = 1 << 18


def _open(path: Path, mode: str = "r") -> h5py.File:
    """HDF5 would grow its cache of metadata by 10 kB for each array. Now only a large entry enlarges it."""
    file = h5py.File(path, mode)
    cache = file.id.get_mdc_config()
    cache.initial_size = cache.min_size = _METADATA_BYTES
    cache.set_initial_size, cache.lower_hr_threshold = True, 0
    file.id.set_mdc_config(cache)
    return file


def write_store(path: Path, frames: Iterable[tuple[str, Arrays]], *, compress: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"compression": "gzip", "compression_opts": 1} if compress else {}
    names = []
    with _open(path, "w") as file:
        file.attrs["format"] = FORMAT
        for index, (name, arrays) in enumerate(frames):
            names.append(name)
            for key, array in arrays.items():
                # A flat array holds bytes that are packed already.
                chunking = {"chunks": array.shape, **options} if options and array.ndim > 1 else {}
                file.create_dataset(f"{index}/{key}", data=array, track_times=False, **chunking)
        file.create_dataset("names", data=names, dtype=h5py.string_dtype(), track_times=False)


class Store:
    """`store[name]` gives a frame's arrays. It can be passed to a data loader's worker processes."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path} does not exist. Run `dvc repro` or `dvc pull` first.")
        self.path = path
        self._files: dict[int, h5py.File] = {}
        with h5py.File(path) as file:
            if file.attrs.get("format") != FORMAT:
                raise InputError(f"{path} is from another version of seascaffold. Run `dvc repro`.")
            self.names: list[str] = list(file["names"].asstr())
        self._index = {name: index for index, name in enumerate(self.names)}

    def __contains__(self, name: str) -> bool:
        return name in self._index

    def __getitem__(self, name: str) -> dict[str, np.ndarray]:
        return {key: self.array(name, key) for key in self._file()[str(self._index[name])]}

    def array(self, name: str, key: str) -> np.ndarray:
        # h5py's high-level objects take longer to make than a frame takes to read.
        stored = h5py.h5d.open(self._file().id, f"{self._index[name]}/{key}".encode())
        array = np.empty(stored.shape, stored.dtype)
        stored.read(h5py.h5s.ALL, h5py.h5s.ALL, array)
        return array

    def _file(self) -> h5py.File:
        # An HDF5 handle must not cross a fork.
        if os.getpid() not in self._files:
            self._files[os.getpid()] = _open(self.path)
        return self._files[os.getpid()]

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_files": {}}
