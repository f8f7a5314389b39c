"""Boxes as a COCO file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.coco import PROPOSALS_MARK
from seascaffold.datasets.exports import exported_name, write_export
from seascaffold.datasets.index import FrameInfo


def write_coco(
    path: Path, classes: list[str], frames: Mapping[str, FrameBoxes], index: Mapping[str, FrameInfo]
) -> None:
    """If any frame has scores, the file is marked as a detector's. An ignored box becomes a crowd."""
    images = []
    annotations: list[dict[str, Any]] = []
    for image_id, (name, frame) in enumerate(frames.items(), 1):
        (width, height), file_name = index[name].size, exported_name(name, index[name].image)
        images.append({"id": image_id, "file_name": file_name, "width": width, "height": height})
        for number in range(len(frame.boxes)):
            annotations.append({"id": len(annotations) + 1, "image_id": image_id} | _coco_box(frame, number))
    proposed = any(frame.scores is not None for frame in frames.values())
    document = {
        "info": {PROPOSALS_MARK: 1} if proposed else {},
        "licenses": [],
        "categories": [{"id": number, "name": name} for number, name in enumerate(classes, 1)],
        "images": images,
        "annotations": annotations,
    }
    write_export(path, json.dumps(document, allow_nan=False).encode())


def _coco_box(frame: FrameBoxes, number: int) -> dict[str, Any]:
    x0, y0, x1, y1 = frame.boxes[number].astype(float).round(2).tolist()
    crowd = frame.classes[number] == IGNORED
    box = {
        "category_id": 1 if crowd else int(frame.classes[number]) + 1,
        "bbox": [x0, y0, round(x1 - x0, 2), round(y1 - y0, 2)],
        "area": round((x1 - x0) * (y1 - y0), 2),
        "iscrowd": int(crowd),
        "segmentation": [],  # CVAT insists on the key
    }
    return box if frame.scores is None else box | {"score": round(float(frame.scores[number]), 4)}
