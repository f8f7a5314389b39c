"""From the user's images to the canonical frames and their index."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from seascaffold.datasets.frames import Frame, write_frames
from seascaffold.datasets.images import (
    read_binary_mask,
    read_image,
    require_same_shape,
    resize_image,
    resize_mask,
    size_of,
)
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import FrameSources, digest
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size
from seascaffold.progress import progress

Result = TypeVar("Result")
_THREADS = min(8, os.cpu_count() or 1)


def convert_frames(cameras: list[FrameSources], size: Size, path: Path) -> dict[str, FrameInfo]:
    """Write every frame to `path` at `size`, and return the index."""
    index: dict[str, FrameInfo] = {}
    first_copy: dict[str, FrameInfo] = {}

    def frames() -> Iterator[tuple[str, Frame]]:
        total = sum(len(camera.images) for camera in cameras)
        for name, info, frame in progress(_in_threads(_jobs(cameras, size)), "frames", total):
            _refuse_leak(first_copy.setdefault(info.digest, info), info)
            index[name] = info
            yield name, frame

    write_frames(path, frames())
    return index


def _jobs(cameras: list[FrameSources], size: Size) -> Iterator[Callable[[], tuple[str, FrameInfo, Frame]]]:
    for camera in cameras:
        mask = read_binary_mask(camera.hull) if camera.hull else np.zeros(size[::-1], bool)
        if mask.all():
            raise InputError(f"{camera.hull} covers the whole frame. Make it zero outside the boat's hull.")
        hull = resize_mask(mask, size)
        for name in camera.images:
            yield partial(_load, camera, name, hull, size_of(mask))


def _load(camera: FrameSources, name: str, hull: np.ndarray, hull_size: Size) -> tuple[str, FrameInfo, Frame]:
    path = camera.images[name]
    image = read_image(path)
    if camera.hull:
        require_same_shape(camera.hull, hull_size, path, size_of(image))
    info = FrameInfo(camera.splits[name], size_of(image), path, digest(path))
    return name, info, Frame(resize_image(image, size_of(hull)), hull)


def _refuse_leak(first: FrameInfo, other: FrameInfo) -> None:
    if first.split != other.split:
        raise InputError(
            f"{first.image} ({first.split}) and {other.image} ({other.split}) are the same image, "
            "which would flatter the scores. Remove one, or put both in one split."
        )


def _in_threads(jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """Results in order. Unlike `Executor.map`, it runs only a few jobs ahead, which bounds the memory."""
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[Result]] = deque()
        for job in jobs:
            pending.append(pool.submit(job))
            if len(pending) > 2 * _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
