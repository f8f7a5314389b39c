"""COCO's boxes, a person's or a detector's."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from seascaffold.datasets.coco import Coco
from seascaffold.datasets.documents import validated
from seascaffold.importing.formats.sheets import Shape, Sheet, points_of, stated_size


def read_coco_sheets(file: Path, document: dict[str, Any]) -> list[Sheet]:
    """A crowd gets no label, so it is an obstacle that the detector ignores."""
    coco = validated(file, document | {"annotations": list(map(_boxed, document["annotations"]))}, Coco)
    shapes, detected = defaultdict(list), coco.proposed_images()
    for annotation, label in zip(coco.annotations, coco.labels(), strict=True):
        corners = points_of(annotation.corners())
        shapes[annotation.image_id].append(Shape("box", label or "", corners, annotation.score))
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


def _boxed(annotation: dict[str, Any]) -> dict[str, Any]:
    """Some tools give a polygon and no box."""
    polygons = annotation.get("segmentation")
    if annotation.get("bbox") or not polygons or not isinstance(polygons, list):
        return annotation
    points = points_of([value for polygon in polygons for value in polygon])
    low, high = points.min(axis=0), points.max(axis=0)
    return annotation | {"bbox": [*low.tolist(), *(high - low).tolist()]}
