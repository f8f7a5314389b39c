"""COCO's average precision of detected boxes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster

from seascaffold.datasets.boxes import IGNORED, FrameBoxes

_DIGITS = 4
_NOTHING = FrameBoxes(np.empty((0, 4)), np.empty(0, int))


def average_precision(
    classes: list[str], truth: Mapping[str, FrameBoxes], found: Mapping[str, FrameBoxes]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The scores, and the precision-recall curves at IoU 0.5, over the frames and classes that have truth.

    As in COCO, a frame's 100 best detections of each class count.
    """
    present = sorted({int(number) for frame in truth.values() for number in frame.classes} - {IGNORED})
    if not present:
        return {}, []
    detections = [found.get(name, _NOTHING) for name in truth]
    evaluation = COCOeval_faster(
        _as_coco(list(truth.values()), present),
        _as_coco(detections, present),
        "bbox",
        ranges={"any": [0, 1e5**2]},
    )
    evaluation.evaluate()
    evaluation.accumulate()
    precision = evaluation.eval["precision"][..., 0, -1]  # (IoU thresholds, recalls, classes)
    by_class = {classes[number]: precision[..., column] for column, number in enumerate(present)}
    curves = [
        {"class": name, "recall": round(float(recall), 2), "precision": round(float(value), _DIGITS)}
        for name, values in by_class.items()
        for recall, value in zip(evaluation.params.recThrs, values[0], strict=True)
    ]
    return _means(precision) | {"classes": {name: _means(each) for name, each in by_class.items()}}, curves


def _means(precision: np.ndarray) -> dict[str, Any]:
    """`precision` (IoU thresholds, ...) starts at IoU 0.5."""
    return {"ap50": round(float(precision[0].mean()), _DIGITS), "ap": round(float(precision.mean()), _DIGITS)}


def _as_coco(frames: list[FrameBoxes], categories: list[int]) -> COCO:
    """An ignored box becomes a crowd of every category."""
    annotations: list[dict[str, Any]] = []
    for image, frame in enumerate(frames):
        scores = np.ones(len(frame.boxes)) if frame.scores is None else frame.scores
        rows = zip(frame.boxes.tolist(), frame.classes.tolist(), scores.tolist(), strict=True)
        for (x0, y0, x1, y1), number, score in rows:
            box = {"image_id": image, "bbox": [x0, y0, x1 - x0, y1 - y0], "area": (x1 - x0) * (y1 - y0)}
            box |= {"score": score, "iscrowd": int(number == IGNORED)}
            for category in categories if number == IGNORED else [number]:
                annotations.append(box | {"id": len(annotations) + 1, "category_id": category})
    return COCO(
        {
            "images": [{"id": image} for image in range(len(frames))],
            "categories": [{"id": category} for category in categories],
            "annotations": annotations,
        }
    )
