"""What `seascaffold check` prints and writes."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from seascaffold.checking.audit import Audit
from seascaffold.checking.findings import Finding, Kind
from seascaffold.checking.scene import Scene
from seascaffold.checking.text import describe, verdict
from seascaffold.datasets.images import read_image, resize_image, size_of, write_image
from seascaffold.datasets.threads import in_threads
from seascaffold.datasets.versioned import FORMAT
from seascaffold.report.pictures import contact_sheet, draw_annotation

MOST_PICTURES = 100
"""Of each kind."""

_DETAILED = 10
_SIDE = 768
_MARK = (0, 255, 0)


def write_report(audit: Audit, folder: Path) -> str:
    """Write the pictures and report.json, and return the text."""
    counts, pictures = _counts(audit), dict(_picture_paths(audit.findings, folder))
    jobs = (
        partial(_write_picture, path, audit.scene, audit.findings[place]) for place, path in pictures.items()
    )
    list(in_threads(jobs))
    problems = [
        {
            "kind": finding.kind.name,
            "severity": "error" if finding.stops else "warning",
            "frame": finding.frame,
            "detail": finding.detail,
            "remedy": finding.kind.remedy,
            "picture": pictures[place].name if place in pictures else None,
        }
        for place, finding in enumerate(audit.findings)
    ]
    file = folder / "report.json"
    file.write_text(json.dumps({"format": FORMAT, "counts": counts, "problems": problems}, indent=1) + "\n")
    lines = [
        f"{topic + ':':<13}" + ", ".join(f"{count} {what}" for what, count in numbers.items())
        for topic, numbers in counts.items()
        if any(numbers.values())
    ]
    ending = ["", f"Everything above, in full: {file}", verdict(audit.findings)]
    return "\n".join([*lines, *describe(audit.findings, _DETAILED, pictures), *ending])


def _counts(audit: Audit) -> dict[str, dict[str, int]]:
    index, annotations, horizons = audit.scene.index, audit.scene.annotations, audit.scene.horizons
    training = sum(info.split == "train" for info in index.values())
    estimated = sum(horizon.estimated for horizon in horizons.values())
    return {
        "frames": {
            "training": training,
            "validation": len(index) - training,
            "flagged": len({finding.frame for finding in audit.findings} - {None}),
        },
        "annotations": {
            "frames": len(annotations),
            "water edges": sum(len(each.water_edges) for each in annotations.values()),
            "boxes": sum(len(each.boxes) for each in annotations.values()),
        },
        "labels": dict(sorted(audit.labels.items())),
        "horizons": {
            "measured": len(horizons) - estimated,
            "from the image": estimated,
            "missing": len(index) - len(horizons),
        },
    }


def _picture_paths(findings: list[Finding], folder: Path) -> Iterator[tuple[int, Path]]:
    """Numbered, since a frame's name may be no file name."""
    drawn: Counter[Kind] = Counter()
    for place, finding in enumerate(findings):
        drawn[finding.kind] += 1
        if finding.kind is not Kind.unreadable and drawn[finding.kind] <= MOST_PICTURES:
            yield place, folder / f"{finding.kind.name}-{drawn[finding.kind]:03}.jpg"


def _write_picture(path: Path, scene: Scene, finding: Finding) -> None:
    assert finding.frame
    own = np.array(scene.index[finding.frame].size)
    scale = _SIDE / own.max()
    width, height = np.ceil(own * scale).astype(int).tolist()

    def draw(name: str) -> np.ndarray:
        image = resize_image(read_image(scene.index[name].image), (width, height))
        return draw_annotation(image, scene.annotations.get(name), scene.horizons.get(name))

    picture = draw(finding.frame)
    if finding.box:
        x0, y0, x1, y1 = (np.array(finding.box) * scale).round().astype(int).tolist()
        cv2.rectangle(picture, (x0 - 3, y0 - 3), (x1 + 2, y1 + 2), _MARK, 2)
    if finding.better:
        line = np.column_stack([np.arange(width), finding.better.rows(size_of(picture))])
        cv2.polylines(picture, [line.astype(np.int32)], False, _MARK, 1, cv2.LINE_AA)
    twin = {finding.twin: draw(finding.twin)} if finding.twin else {}
    write_image(path, contact_sheet({finding.frame: picture} | twin))
