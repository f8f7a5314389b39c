"""The labels most likely wrong: boxes that training doubted, and finds that have no box."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.detection.evidence import FrameEvidence
from seascaffold.detection.trust import with_neighbours
from seascaffold.geometry.boxes import box_areas, box_ious, box_overlaps

AGREEING_IOU, COVERED_SHARE = 0.3, 0.5
FIND_WEIGHT = 0.7
"""A detector errs more often by a false find than by doubting a right box."""


class Suspect(NamedTuple):
    """`suspicion` runs from 0 to 1. It is a rank, and no probability."""

    suspicion: float
    frame: str
    problem: Literal["doubtful", "missing"]
    label: int
    box: np.ndarray


def rank_suspects(
    labels: Mapping[str, FrameBoxes], evidence: Mapping[str, FrameEvidence], found: Mapping[str, FrameBoxes]
) -> list[Suspect]:
    """Worst first."""
    doubtful = _doubtful(labels, evidence)
    return sorted(doubtful + _missing(labels, found, doubtful), key=lambda suspect: -suspect.suspicion)


def frame_suspicions(labels: Mapping[str, FrameBoxes], suspects: list[Suspect]) -> dict[str, float]:
    """That of each frame's worst box, worst first."""
    worst = dict.fromkeys(labels, 0.0) | {suspect.frame: suspect.suspicion for suspect in reversed(suspects)}
    return dict(sorted(worst.items(), key=lambda entry: -entry[1]))


def _doubtful(labels: Mapping[str, FrameBoxes], evidence: Mapping[str, FrameEvidence]) -> list[Suspect]:
    """A box is as suspect as the share of boxes that training doubted less."""
    seen = [
        (number, name, box, doubt)
        for number, name in enumerate(labels)
        for box, doubt in enumerate(evidence[name].doubts)
        if doubt is not None
    ]
    doubts = with_neighbours(np.array([row[3] for row in seen]), np.array([row[0] for row in seen], int))
    ranked = np.sort(doubts)
    return [
        Suspect(_share_below(doubt, ranked), name, "doubtful", labels[name].classes[n], labels[name].boxes[n])
        for (_, name, n, _), doubt in zip(seen, doubts, strict=True)
    ]


def _missing(
    labels: Mapping[str, FrameBoxes], found: Mapping[str, FrameBoxes], doubtful: list[Suspect]
) -> list[Suspect]:
    """A find without a box is as suspect as the share of frames that have no such find as sure.

    That counts for less among sound boxes, since mistakes come together.
    """
    finds = {name: _unlabelled(frame, labels[name].boxes) for name, frame in found.items()}
    surest = np.sort([max((score for score, _, _ in frame), default=0) for frame in finds.values()])
    neighbours = defaultdict(list)
    for suspect in doubtful:
        neighbours[suspect.frame].append(suspect.suspicion)
    weights = {name: FIND_WEIGHT * fmean(neighbours[name] or [1]) for name in finds}
    return [
        Suspect(weights[name] * _share_below(score, surest), name, "missing", label, box)
        for name, frame in finds.items()
        for score, label, box in frame
    ]


def _unlabelled(found: FrameBoxes, drawn: np.ndarray) -> list[tuple[float, int, np.ndarray]]:
    """The score, class and box of each find that neither matches a `drawn` box nor is part of one."""
    assert found.scores is not None
    agrees = box_ious(found.boxes, drawn) >= AGREEING_IOU
    covered = box_overlaps(found.boxes, drawn) > COVERED_SHARE * box_areas(found.boxes)[:, None]
    new = np.flatnonzero(~(agrees | covered).any(axis=1))
    return [(found.scores[n], int(found.classes[n]), found.boxes[n]) for n in new]


def _share_below(value: float, ascending: np.ndarray) -> float:
    return float(np.searchsorted(ascending, value) / len(ascending))
