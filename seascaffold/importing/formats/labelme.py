"""LabelMe's JSON, one file for each image."""

from pathlib import Path
from typing import Any

import numpy as np

from seascaffold.importing.formats.sheets import Kind, Shape, Sheet, ellipse_box, points_of, stated_size

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("rectangle", "oriented_rectangle", "rotation", "circle"), "box"),
    **dict.fromkeys(("line", "linestrip"), "line"),
    **dict.fromkeys(("point", "points"), "points"),
    **dict.fromkeys(("polygon", "mask"), "area"),
}


def read_labelme(file: Path, own_name: str, document: dict[str, Any]) -> Sheet:
    """The file's own name comes first, since it stays right when both files are renamed."""
    return Sheet(
        file,
        [own_name, document.get("imagePath") or own_name],
        [_shape(shape) for shape in document["shapes"]],
        stated_size(document.get("imageWidth"), document.get("imageHeight")),
        reviewed=True,
    )


def _shape(shape: dict[str, Any]) -> Shape:
    kind, points = (shape.get("shape_type") or "polygon").strip().lower(), points_of(shape["points"])
    if kind not in _KINDS:
        raise ValueError(f"the shape_type {kind!r} is unknown")
    if kind == "circle":
        points = ellipse_box(points[0], [np.linalg.norm(points[1] - points[0])] * 2)
    elif kind == "mask":
        points[1] += 1  # its corners are the first and last pixel
    return Shape(_KINDS[kind], "" if shape["label"] is None else str(shape["label"]), points)
