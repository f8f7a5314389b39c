"""COCO's boxes, a person's or a detector's."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from seascaffold.datasets.coco import Coco
from seascaffold.datasets.documents import validated
from seascaffold.importing.formats.sheets import Shape, Sheet, points_of, stated_size


def read_coco_sheets(file: Path, document: dict[str, Any]) -> list[Sheet]:
    """A crowd keeps its label, since CVAT saves every painted mask as one, even that of the water."""
    coco = validated(file, document | {"annotations": list(map(_boxed, document["annotations"]))}, Coco)
    shapes, detected = defaultdict(list), coco.proposed_images()
    labels: dict[object, str] = {category.id: str(category.name) for category in coco.categories}
    for each, written in zip(coco.annotations, document["annotations"], strict=True):
        polygons = _polygons(written)
        outline = polygons[0] if len(polygons) == 1 else None
        label, corners = labels.get(each.category_id, ""), points_of(each.corners())
        shapes[each.image_id].append(Shape("box", label, corners, each.score, outline, bool(each.iscrowd)))
    return [
        Sheet(
            file,
            [image.file_name],
            shapes[image.id],
            stated_size(image.width, image.height),
            proposed=image.id in detected,
        )
        for image in coco.images
    ]


def _polygons(annotation: dict[str, Any]) -> list[np.ndarray]:
    """None of a run-length mask. Some tools leave out the list around a single polygon."""
    parts = annotation.get("segmentation")
    if not parts or not isinstance(parts, list):
        return []
    return [points_of(part) for part in (parts if isinstance(parts[0], list) else [parts]) if len(part) > 5]


def _boxed(annotation: dict[str, Any]) -> dict[str, Any]:
    """Some tools give a polygon and no box, or one of zeros."""
    if any(annotation.get("bbox") or []) or not (polygons := _polygons(annotation)):
        return annotation
    points = np.vstack(polygons)
    low, high = points.min(axis=0), points.max(axis=0)
    return annotation | {"bbox": [*low.tolist(), *(high - low).tolist()]}
