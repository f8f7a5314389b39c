"""From the user's images to the canonical frames and their index."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from seascaffold.datasets.frames import Frame, write_frames
from seascaffold.datasets.images import (
    read_hull,
    read_image,
    require_same_shape,
    resize_image,
    resize_mask,
    size_of,
)
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import FrameSources, digest
from seascaffold.datasets.threads import in_threads
from seascaffold.geometry.camera import Size
from seascaffold.progress import progress


def convert_frames(cameras: list[FrameSources], size: Size, path: Path) -> dict[str, FrameInfo]:
    """Write every frame to `path` at `size`, and return the index."""
    index: dict[str, FrameInfo] = {}

    def frames() -> Iterator[tuple[str, Frame]]:
        total = sum(len(camera.images) for camera in cameras)
        for name, info, frame in progress(in_threads(_jobs(cameras, size)), "frames", total):
            index[name] = info
            yield name, frame

    write_frames(path, frames())
    return index


def read_frame(camera: FrameSources, name: str, hull: np.ndarray | None) -> tuple[FrameInfo, np.ndarray]:
    """With its image at its own size."""
    path = camera.images[name]
    image = read_image(path)
    if camera.hull and hull is not None:
        require_same_shape(camera.hull, size_of(hull), path, size_of(image))
    return FrameInfo(camera.splits[name], size_of(image), path, digest(path)), image


def _jobs(cameras: list[FrameSources], size: Size) -> Iterator[Callable[[], tuple[str, FrameInfo, Frame]]]:
    for camera in cameras:
        hull = read_hull(camera.hull) if camera.hull else None
        resized = np.zeros(size[::-1], bool) if hull is None else resize_mask(hull, size)
        for name in camera.images:
            yield partial(_load, camera, name, hull, resized)


def _load(
    camera: FrameSources, name: str, hull: np.ndarray | None, resized: np.ndarray
) -> tuple[str, FrameInfo, Frame]:
    info, image = read_frame(camera, name, hull)
    return name, info, Frame(resize_image(image, size_of(resized)), resized)
