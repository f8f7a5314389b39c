"""Label Studio's JSON and JSON-MIN."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from seascaffold.datasets.layouts.pictures import stem_of
from seascaffold.errors import InputError
from seascaffold.importing.formats.sheets import (
    Export,
    Kind,
    Shape,
    Sheet,
    ellipse_box,
    points_of,
    turned_box,
)

Json = dict[str, Any]
_PLACE = ("x", "y", "width", "height", "radiusX", "radiusY", "points", "vertices")
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")


def read_label_studio(file: Path, tasks: list[Json]) -> Export:
    """Of a task's annotations, the ground truth counts, or else the one that was changed last."""
    tasks = [task if "data" in task else _from_minimal(task) for task in tasks]
    rivals = defaultdict(list)
    for task in tasks:
        for annotation in task.get("annotations") or task.get("completions") or []:
            if not (annotation.get("was_cancelled") or annotation.get("skipped")):
                rivals[_names(task)].append(annotation)
    sheets = [_sheet(file, names, max(annotations, key=_standing)) for names, annotations in rivals.items()]
    several = sum(len(annotations) > 1 for annotations in rivals.values())
    note = f"{file}: of several annotations of a task ({several} in all), the ground truth or latest is used."
    return Export(file, sheets, [note] if several else [])


def _standing(annotation: Json) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), str(annotation.get("updated_at") or "")


def _from_minimal(row: Json) -> Json:
    """JSON-MIN has a row for each annotation, with the task's data and the regions side by side."""
    lists = [value for value in row.values() if isinstance(value, list)]
    results = [each | {"value": each} for values in lists for each in values if isinstance(each, dict)]
    done = results or row.get("annotation_id")
    return {"data": row, "annotations": [row | {"result": results}] if done else []}


def _names(task: Json) -> tuple[str, ...]:
    """An upload gets eight hexadecimal digits before its name."""
    texts = [value for value in task["data"].values() if isinstance(value, str)]
    paths = [
        unquote(re.sub(r"^.*[?&]d=|\?(?!d=).*", "", text)) for text in [*texts, task.get("file_upload") or ""]
    ]
    pictures = [path for path in paths if stem_of(path) != path.rpartition("/")[2]]
    names = []
    for path in [*pictures, *paths[:1]]:
        folder, slash, name = path.rpartition("/")
        folder = "" if "/data/upload" in folder else folder + slash
        names += [folder + _UPLOAD_PREFIX.sub("", name), folder + name]
    return tuple(dict.fromkeys(names))


def _sheet(file: Path, names: tuple[str, ...], annotation: Json) -> Sheet:
    """A region and its labels may be separate results with one id, or in JSON-MIN with one place."""
    regions: dict[object, Json] = defaultdict(dict)
    size = None
    for result in annotation.get("result") or []:
        value = result.get("value", {})
        regions[result.get("id") or repr(list(map(value.get, _PLACE)))] |= value
        if float(result.get("original_width") or 1) > 1:  # it is 1 if the image had not loaded
            size = float(result["original_width"]), float(result["original_height"])
    if any(region.keys() & {"rle", "imageDataURL"} for region in regions.values()):
        raise InputError(f"{file}, {names[0]}: brush strokes cannot be read. Draw boxes, or give --masks.")
    if not size and any(region.get("rotation") for region in regions.values()):
        raise ValueError(f"a turned shape in {names[0]} has no original_width")
    scale = np.divide(size or (1, 1), 100)
    shapes = [shape for region in regions.values() if (shape := _shape(region, scale))]
    return Sheet(file, list(names), shapes, size, relative=not size, reviewed=True)


def _shape(region: Json, scale: np.ndarray) -> Shape | None:
    """Coordinates are percentages. A rectangle turns about its first corner, in pixels."""
    labels = [label for key, values in region.items() if key.endswith("labels") for label in values]
    label, degrees = str(labels[0]) if labels else "", float(region.get("rotation") or 0)
    if "vertices" in region:
        kind: Kind = "area" if region.get("closed") else "line"
        return Shape(kind, label, points_of([(each["x"], each["y"]) for each in region["vertices"]]) * scale)
    if "points" in region:
        return Shape("area", label, points_of(region["points"]) * scale)
    if "x" not in region:
        return None

    def pixels(x: str, y: str) -> np.ndarray:
        return points_of([region[x], region[y]])[0] * scale

    start = pixels("x", "y")
    if "radiusX" in region:
        return Shape("box", label, ellipse_box(start, pixels("radiusX", "radiusY"), degrees))
    if "height" not in region:
        return Shape("points", label, start[None])
    return Shape("box", label, turned_box(start, start + pixels("width", "height"), degrees, start))
