"""The numbers that frames are sorted and filtered by, and how they make one order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

Values = dict[str, float]


class Signal(NamedTuple):
    """A frame is flagged when its value lies above `limit`, or below it where `sign` is -1."""

    title: str
    meaning: str
    unit: str = ""
    limit: float = 0
    sign: int = 1


SUSPICIONS = {
    "uncertain": Signal("Uncertain labels", "Pixels whose pseudo label is split between classes", "%", 2),
    "empty-box": Signal("Empty box", "The largest box in which the segmenter sees next to nothing", "px²"),
    "unboxed": Signal("Unboxed obstacle", "The largest sure obstacle that the annotation rules out", "px²"),
    "weight": Signal("Detector weight", "The mean weight of the detector's crops; 1 is usual", "", 0.8, -1),
    "suspect": Signal("Suspect box", "The rank of the box that the detector most doubts or misses", "", 0.9),
    "fp": Signal("False positives", "By the MODS protocol"),
    "fn": Signal("False negatives", "By the MODS protocol"),
    "edge": Signal("Water edge error", "By the MODS protocol", "px", 20),
}
CHANGES = {
    "changed-pixels": Signal("Changed pixels", "In the labels or the prediction", "%"),
    "changed-shapes": Signal("Changed shapes", "Boxes and water edges that only one side has"),
    "changed-weight": Signal("Changed weight", "Of the detector's crops", "", 0.01),
    "more-errors": Signal("More errors", "False positives and negatives that were added"),
    "fewer-errors": Signal("Fewer errors", "False positives and negatives that went away"),
}
SIGNALS = SUSPICIONS | CHANGES


def worst_first(frames: Sequence[Values], signals: Mapping[str, Signal]) -> list[tuple[int, str]]:
    """The number of each flagged frame, and the signal in which it stands out most.

    Signals have no common unit, so a frame counts by its rank among the frames that have the signal.
    """
    ranks = np.zeros((len(signals), len(frames)))
    for rank, (key, signal) in zip(ranks, signals.items(), strict=True):
        badness = signal.sign * np.array([values.get(key, np.nan) for values in frames], float)
        known, flagged = np.sort(badness[~np.isnan(badness)]), badness > signal.sign * signal.limit
        places = known.searchsorted(badness[flagged], "left") + known.searchsorted(badness[flagged], "right")
        rank[flagged] = places / (2 * len(known))
    keys, highest, reasons = list(signals), ranks.max(axis=0), ranks.argmax(axis=0)
    order = np.argsort(-highest, kind="stable")[: np.count_nonzero(highest)]
    return [(number, keys[reasons[number]]) for number in order.tolist()]
