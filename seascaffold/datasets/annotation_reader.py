"""From the user's annotation files to checked geometry."""

from collections.abc import Mapping
from pathlib import Path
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

# As multiples of the image's size: how far a careless stroke goes, and how far any may.
_OVERHANG = 1.2
_MAX_REACH = 10


class Obstacle(Schema):
    box: Box
    label: str | int | None = None


class Entry(Schema):
    """A reviewed frame as it was drawn, in continuous coordinates."""

    water_edges: list[Polyline] = Field(default_factory=list)
    obstacles: list[Obstacle] = Field(default_factory=list)

    def shapes(self) -> list[np.ndarray]:
        """The points (points, 2) of each edge, and the corners of each box."""
        boxes = [np.reshape(obstacle.box, (2, 2)) for obstacle in self.obstacles]
        return [np.array(edge) for edge in self.water_edges] + boxes


class SlrEntry(Schema):
    """Boxes are x, y, width, height. An edge's points are the first pixels of water in their columns."""

    water_edges: list[Polyline] = Field(default_factory=list)
    objects: list[Box] = Field(default_factory=list)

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
    return {name: _geometry(entries[name], info.size) for name, info in index.items() if name in entries}


def parse_entries(source: AnnotationSources) -> Mapping[str, Entry | SlrEntry]:
    if source.dialect == "slr":
        return parse_json(source.file, dict[str, SlrEntry])
    return parse_json(source.file, dict[str, Entry])


def read_entries(source: AnnotationSources, index: Mapping[str, FrameInfo]) -> dict[str, Entry]:
    """One file's entries, with their labels, under the names of their frames."""
    entries: dict[str, Entry] = {}
    unlisted = set(source.unlisted)
    for key, entry in parse_entries(source).items():
        name = source.prefix + stem_of(key)
        if name in unlisted:
            continue
        if name not in index:
            raise InputError(f"{source.file}: there is no frame {key!r}. Correct or remove the entry.")
        if name in entries:
            raise InputError(f"{source.file}: {key!r} is a second entry for {name}. Merge the two.")
        entries[name] = entry.continuous(index[name].size) if isinstance(entry, SlrEntry) else entry
        check_shapes(entries[name], index[name].size, f"{source.file}, {key}")
    check_scale(entries, index, source.file)
    return entries


def check_shapes(entry: Entry, size: Size, place: str) -> None:
    """A shape may run off the image, but some of it must be inside."""
    shapes = entry.shapes()
    remedy = f"Give coordinates in pixels of the upright image, which has {size[0]}x{size[1]}."
    if shapes and max(np.abs(shape).max() for shape in shapes) <= _OVERHANG:
        raise InputError(f"{place}: the coordinates look like fractions of the image. {remedy}")
    for shape in shapes:
        low, high = shape.min(axis=0) / size, shape.max(axis=0) / size
        if high.min() < 0 or low.max() > 1 or max(-low.min(), high.max()) > _MAX_REACH:
            x, y = shape[0]
            raise InputError(
                f"{place}: the shape that starts at ({x:g}, {y:g}) lies outside the image. {remedy}"
            )


def check_scale(entries: Mapping[str, Entry], index: Mapping[str, FrameInfo], file: Path) -> None:
    """Other units that no single shape gives away, but a whole file does."""
    drawn = [
        (np.vstack(shapes), index[name].size) for name, entry in entries.items() if (shapes := entry.shapes())
    ]
    remedy = "Give them in pixels of the upright images."
    # Someone who draws past the border does so on the left too.
    larger = sum(points.min() >= 0 and (points / size).max() > _OVERHANG for points, size in drawn)
    if larger > len(drawn) / 2:
        raise InputError(f"{file}: most frames' coordinates fit a larger image than the frame. {remedy}")
    if len(drawn) >= 5 and all(points.max() <= 100 and min(size) > 200 for points, size in drawn):
        raise InputError(f"{file}: no coordinate is above 100, so they look like percentages. {remedy}")


def _geometry(entry: Entry, size: Size) -> Annotation:
    return Annotation(size, [np.array(edge, float) for edge in entry.water_edges], clean_boxes(entry, size))


def clean_boxes(entry: Entry, size: Size) -> np.ndarray:
    """(boxes, 4), each inside the image and with an area."""
    corners = np.array([obstacle.box for obstacle in entry.obstacles], float).reshape(-1, 2, 2)
    low, high = np.clip(corners.min(axis=1), 0, size), np.clip(corners.max(axis=1), 0, size)
    # A click marks something tiny. Dropping its box would teach that it is water, so it gets one pixel.
    thin = high - low < 1
    start = np.clip(np.floor((low + high) / 2), 0, np.subtract(size, 1))
    return np.hstack([np.where(thin, start, low), np.where(thin, start + 1, high)])
