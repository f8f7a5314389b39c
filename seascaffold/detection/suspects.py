"""The labels most likely wrong: boxes that training doubted, and finds that have no box."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.detection.evidence import FrameEvidence
from seascaffold.detection.trust import with_neighbours
from seascaffold.geometry.boxes import box_areas, box_ious, box_overlaps

AGREEING_IOU, COVERED_SHARE = 0.3, 0.5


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
    suspects = _doubtful(labels, evidence) + _missing(labels, found)
    return sorted(suspects, key=lambda suspect: -suspect.suspicion)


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
    return [
        Suspect(share, name, "doubtful", int(labels[name].classes[box]), labels[name].boxes[box])
        for (_, name, box, _), share in zip(seen, _share_below(doubts, doubts), strict=True)
    ]


def _missing(labels: Mapping[str, FrameBoxes], found: Mapping[str, FrameBoxes]) -> list[Suspect]:
    """A find without a box is as suspect as the share of boxes that the detector is less sure of."""
    agreed, unlabelled = [], []
    for name, frame in found.items():
        assert frame.scores is not None
        drawn = labels[name].boxes
        agrees = box_ious(frame.boxes, drawn) >= AGREEING_IOU
        agreed += (agrees * frame.scores[:, None]).max(axis=0, initial=0).tolist()
        covered = box_overlaps(frame.boxes, drawn) > COVERED_SHARE * box_areas(frame.boxes)[:, None]
        new = np.flatnonzero(~(agrees | covered).any(axis=1))
        unlabelled += [(name, frame.scores[n], int(frame.classes[n]), frame.boxes[n]) for n in new]
    shares = _share_below(np.array([row[1] for row in unlabelled]), np.array(agreed))
    return [
        Suspect(share, name, "missing", label, box)
        for (name, _, label, box), share in zip(unlabelled, shares, strict=True)
    ]


def _share_below(values: np.ndarray, others: np.ndarray) -> list[float]:
    return (np.searchsorted(np.sort(others), values) / max(len(others), 1)).tolist()
