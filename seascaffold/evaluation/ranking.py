"""How well a ranking finds the frames whose labels an experiment changed."""

from collections.abc import Mapping

import numpy as np
from scipy.stats import rankdata

from seascaffold.datasets.boxes import FrameBoxes


def changed_frames(before: Mapping[str, FrameBoxes], after: Mapping[str, FrameBoxes]) -> set[str]:
    def same(one: FrameBoxes, other: FrameBoxes) -> bool:
        return np.array_equal(one.boxes, other.boxes) and np.array_equal(one.classes, other.classes)

    return {name for name, frame in after.items() if not same(frame, before[name])}


def auroc(scores: Mapping[str, float], wanted: set[str]) -> float:
    """The chance that a `wanted` frame outscores another one; a tie counts half."""
    is_wanted = np.array([name in wanted for name in scores])
    count = int(is_wanted.sum())
    wins = rankdata(list(scores.values()))[is_wanted].sum() - count * (count + 1) / 2
    return float(wins / (count * (len(scores) - count)))
