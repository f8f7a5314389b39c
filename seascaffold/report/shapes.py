"""A frame's annotation, crops and scores as layers of shapes, in the frame's own pixels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from seascaffold.report.frame import DetectorFrame, InspectedFrame, Mark
from seascaffold.report.layers import Layer

FINDINGS = {"tp": "True positives", "fp": "False positives", "fn": "False negatives"}


def shape_layers(frame: InspectedFrame, marks: list[Mark]) -> Iterator[Layer]:
    """A shape is a `box`, a `line` or an `area`. One with a `card` also gets a thumbnail with that text."""
    if frame.horizon:
        x = np.linspace(0, frame.size[0], len(frame.horizon.heights))
        y, band = frame.horizon.heights * frame.size[1], frame.horizon.band * frame.size[1]
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[y - band, (y + band)[::-1]]])
        shapes = [_shape("band", area=outline), _shape("horizon", line=np.column_stack([x, y]))]
        yield {"name": "Horizon", "note": "from the image" * frame.horizon.estimated, "shapes": shapes}
    if frame.annotation:
        shapes = [_shape("edge", line=edge) for edge in frame.annotation.water_edges]
        yield {
            "name": "Annotation",
            "shapes": shapes + [_shape("box", box=box) for box in frame.annotation.boxes],
        }
    if frame.detector:
        yield from _detector_layers(frame.detector)
    if marks:
        shapes = [_shape("suspect", box=mark.box) | {"text": mark.text, "card": mark.text} for mark in marks]
        yield {"name": "Suspects", "shapes": shapes}
    if frame.score:
        yield from _score_layers(frame.score, with_edges=not frame.annotation)


def _score_layers(score: dict[str, Any], with_edges: bool) -> Iterator[Layer]:
    if score["danger_zone"]:
        zone = score["danger_zone"]
        yield {"name": "Danger zone", "shapes": [_shape("zone", area=zone), _shape("zone", line=zone)]}
    if with_edges:
        yield {
            "name": "True water edge",
            "shapes": [_shape("edge", line=edge) for edge in score["water_edges"]],
        }
    for kind, name in FINDINGS.items():
        found = [finding for finding in score["findings"] if finding["kind"] == kind]
        shapes = [_finding(finding) for finding in sorted(found, key=lambda each: not each["in_danger_zone"])]
        yield {"name": name, "note": str(score[kind]), "style": kind, "shapes": shapes}


def _finding(finding: dict[str, Any]) -> Layer:
    kind, count = finding["kind"], finding["count"]
    text = kind.upper() + (f" ×{count}" if count > 1 else "")
    details = ["in danger zone"] if finding["in_danger_zone"] else []
    shape = _shape(kind, box=finding["box"])
    return shape if kind == "tp" else shape | {"text": text, "card": ", ".join([text, *details])}


def _detector_layers(detector: DetectorFrame) -> Iterator[Layer]:
    labels, class_names = detector.labels, dict(enumerate(detector.class_names))
    names = [class_names.get(number, "ignored") for number in labels.classes]
    boxes = [_shape("label", box=box) | {"text": name} for box, name in zip(labels.boxes, names, strict=True)]
    note = "checked" if labels.checked else "" if labels.scores is None else "proposed"
    yield {"name": "Class boxes", "note": note, "shapes": boxes}
    crops = [
        _shape("background" if crop.box is None else "crop", box=crop.window)
        | {"card": "background" if crop.box is None else names[crop.box], "weight": crop.weight}
        for crop in detector.crops
    ]
    if crops:
        yield {"name": "Crops", "shapes": crops, "hidden": True}


def _shape(style: str, **geometry: Any) -> Layer:
    return {"style": style} | {key: np.round(points, 2).tolist() for key, points in geometry.items()}
