"""From a sheet's shapes to a frame's water edges and obstacles."""

from dataclasses import dataclass, field

import numpy as np

from seascaffold.datasets.annotation_reader import Entry, Obstacle, check_shapes
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size
from seascaffold.importing.formats.sheets import Export, Shape, Sheet
from seascaffold.importing.vocabulary import IGNORE, LAND, REVIEWED, UNLABELLED, WATER_EDGE, Vocabulary


@dataclass(frozen=True)
class Labels:
    """Without `edges_drawn`, nobody looked for the shore, and the frame can only teach the detector.

    Without `boxes_drawn`, their export had no box at all. A detector's boxes have `scores`.
    """

    entry: Entry
    edges_drawn: bool
    scores: list[float] | None = None
    boxes_drawn: bool = field(default=True, compare=False)


def draws_edges(sheets: list[Sheet], vocabulary: Vocabulary) -> bool:
    meanings = {vocabulary.meaning(shape.label) for sheet in sheets for shape in sheet.shapes}
    return bool(meanings & {WATER_EDGE, LAND}) or any(sheet.mask for sheet in sheets)


def draws_boxes(export: Export, vocabulary: Vocabulary) -> bool:
    labels = {*export.offered, *(shape.label for sheet in export.sheets for shape in sheet.shapes)}
    meanings = set(map(vocabulary.meaning, labels)) - {WATER_EDGE, LAND, IGNORE, REVIEWED}
    return bool(meanings) or any(sheet.mask for sheet in export.sheets)


def is_reviewed(sheet: Sheet, vocabulary: Vocabulary) -> bool:
    return (
        bool(sheet.shapes)
        or sheet.reviewed
        or sheet.proposed
        or REVIEWED in map(vocabulary.meaning, sheet.tags)
    )


def labels_of(
    sheet: Sheet, size: Size, vocabulary: Vocabulary, *, edges_drawn: bool, boxes_drawn: bool
) -> Labels:
    """In the pixels of a frame of `size`. Shapes wholly outside it, as at a track's end, are left out."""
    scale, edges, obstacles, scores = _scale(sheet, size), [], [], []
    for shape in sheet.shapes:
        meaning, points = vocabulary.meaning(shape.label), (shape.points * scale).round(2)
        low, high = points.min(axis=0), points.max(axis=0)
        outside = (high < 0).any() or (low > size).any()
        if meaning in (IGNORE, REVIEWED) or (outside and sheet.size):
            continue
        if meaning in (WATER_EDGE, LAND):
            edges.append((_edge(shape, meaning, sheet.place) * scale).round(2).tolist())
        else:
            label = None if shape.crowd or meaning in ("", UNLABELLED) else meaning
            obstacles.append(Obstacle(box=(*low.tolist(), *high.tolist()), label=label))
            scores.append(1.0 if shape.score is None else shape.score)
    entry = Entry(water_edges=edges, obstacles=obstacles)
    check_shapes(entry, size, sheet.place)
    return Labels(entry, edges_drawn and not sheet.proposed, scores if sheet.proposed else None, boxes_drawn)


def _scale(sheet: Sheet, size: Size) -> np.ndarray:
    if sheet.relative:
        return np.array(size)
    scale = np.divide(size, sheet.size or size)
    if sheet.size and abs(scale[0] / scale[1] - 1) > 0.01:
        raise InputError(
            f"{sheet.place} was drawn on {sheet.size[0]:g}x{sheet.size[1]:g} pixels, and the upright frame "
            f"has {size[0]}x{size[1]}: it is cropped, turned or another image. Import the one drawn on."
        )
    return scale


def _edge(shape: Shape, meaning: str, place: str) -> np.ndarray:
    if shape.kind == "line" and len(shape.points) > 1:
        return shape.points
    polygon = shape.points if shape.kind == "area" else shape.outline
    if polygon is None or len(polygon) < 3:
        raise InputError(
            f"{place}: {shape.label!r} is on a shape that is neither a line nor one polygon. "
            "Draw it as one, or give dense masks with --masks."
        )
    if meaning != LAND:
        raise InputError(
            f"{place}: {shape.label!r} is on a polygon. Draw it as a line, or if the polygon covers the "
            f"shore, give --label '{shape.label}={LAND}'."
        )
    return lower_outline(polygon)


def lower_outline(polygon: np.ndarray) -> np.ndarray:
    """The way from a polygon's (points, 2) left end to its right end that runs along its bottom."""
    x, y = polygon.T
    if (x * np.roll(y, -1) - np.roll(x, -1) * y).sum() > 0:  # clockwise on the screen
        return lower_outline(polygon[::-1])
    left, right = np.lexsort((-y, x))[0], np.lexsort((y, x))[-1]
    return np.roll(polygon, -left, axis=0)[: (right - left) % len(polygon) + 1]
