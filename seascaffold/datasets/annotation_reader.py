"""From the user's annotation files to checked geometry."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
from pydantic import Field

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.documents import Finite, Schema, parse_json
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import AnnotationSources
from seascaffold.datasets.layouts.pictures import stem_of
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size

Polyline = Annotated[list[tuple[Finite, Finite]], Field(min_length=2)]
Box = tuple[Finite, Finite, Finite, Finite]

# Shapes may run off the image, but not by this share of its size.
_OVERHANG = 0.25


class Obstacle(Schema):
    box: Box
    label: str | int | None = None


class Entry(Schema):
    """A reviewed frame as it was drawn, in continuous coordinates."""

    water_edges: list[Polyline] = []
    obstacles: list[Obstacle] = []

    def continuous(self, size: Size) -> "Entry":
        return self


class SlrEntry(Schema):
    """Boxes are x, y, width, height. An edge's points are the first pixels of water in their columns."""

    water_edges: list[Polyline] = []
    objects: list[Box] = []

    def continuous(self, size: Size) -> Entry:
        borders = {0.0: 0.0, size[0] - 1: size[0]}
        return Entry(
            water_edges=[[(borders.get(x, x + 0.5), y) for x, y in edge] for edge in self.water_edges],
            obstacles=[Obstacle(box=(x, y, x + width, y + height)) for x, y, width, height in self.objects],
        )


def collect_annotations(
    files: list[AnnotationSources], index: Mapping[str, FrameInfo]
) -> dict[str, Annotation]:
    """The reviewed frames, in the order of the index."""
    entries = {name: entry for source in files for name, entry in read_entries(source, index).items()}
    if not any(index[name].split == "train" for name in entries):
        raise InputError(
            "No training frame is annotated. Add entries for some to "
            f"{files[0].file if files else 'annotations.json in their voyage'} (see docs/data.md)."
        )
    return {name: _geometry(entries[name], info.size) for name, info in index.items() if name in entries}


def read_entries(source: AnnotationSources, index: Mapping[str, FrameInfo]) -> dict[str, Entry]:
    """One file's entries, with their labels, under the names of their frames."""
    written: Mapping[str, Entry | SlrEntry]
    if source.dialect == "slr":
        written = parse_json(source.file, dict[str, SlrEntry])
    else:
        written = parse_json(source.file, dict[str, Entry])
    entries: dict[str, Entry] = {}
    unlisted = set(source.unlisted)
    for key, entry in written.items():
        name = source.prefix + stem_of(key)
        if name in unlisted:
            continue
        if name not in index:
            raise InputError(f"{source.file}: there is no frame {key!r}. Correct or remove the entry.")
        if name in entries:
            raise InputError(f"{source.file}: {key!r} is a second entry for {name}. Merge the two.")
        entries[name] = entry.continuous(index[name].size)
        _check_units(entries[name], index[name].size, f"{source.file}, {key}")
    return entries


def _check_units(entry: Entry, size: Size, place: str) -> None:
    shapes = [*entry.water_edges, *(obstacle.box for obstacle in entry.obstacles)]
    if not shapes:
        return
    points = np.concatenate([np.reshape(shape, (-1, 2)) for shape in shapes])
    remedy = f"Give them in pixels of the upright image, which has {size[0]}x{size[1]}."
    if np.abs(points).max() <= 1 + _OVERHANG:
        raise InputError(f"{place}: the coordinates look like fractions of the image. {remedy}")
    far = np.abs(points / size - 0.5).max(axis=1) > 0.5 + _OVERHANG
    if far.any():
        x, y = points[far][0]
        raise InputError(
            f"{place}: ({x:g}, {y:g}) is far outside: the coordinates fit a larger image. {remedy}"
        )
    for obstacle in entry.obstacles:
        corners = np.reshape(obstacle.box, (2, 2))
        if (corners.max(axis=0) < 0).any() or (corners.min(axis=0) > size).any():
            raise InputError(f"{place}: the box {list(obstacle.box)} lies outside the image. {remedy}")


def _geometry(entry: Entry, size: Size) -> Annotation:
    corners = np.array([obstacle.box for obstacle in entry.obstacles], float).reshape(-1, 2, 2)
    low, high = np.clip(corners.min(axis=1), 0, size), np.clip(corners.max(axis=1), 0, size)
    # A click marks something tiny. Dropping its box would teach that it is water, so it gets one pixel.
    thin = high - low < 1
    start = np.clip(np.floor((low + high) / 2), 0, np.subtract(size, 1))
    boxes = np.hstack([np.where(thin, start, low), np.where(thin, start + 1, high)])
    return Annotation(size, [np.array(edge, float) for edge in entry.water_edges], boxes)
