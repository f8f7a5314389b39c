"""From the counts of frames to rates. Sums may be arrays, so a bootstrap takes all its samples at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Metrics = dict[str, Any]
Columns = dict[str, np.ndarray]
KINDS = ("tp", "fp", "fn")
DECIMALS = 6


def tabulated(frames: Iterable[Metrics]) -> Columns:
    """A column (frames,) for each number, 0 where a frame lacks it. The column `frames` holds ones."""
    rows = [frame | {"frames": 1} for frame in frames]
    keys = {key: None for row in rows for key, value in row.items() if isinstance(value, int | float)}
    return {key: np.array([row.get(key, 0) for row in rows]) for key in keys}


def summed(frames: Iterable[Metrics]) -> Columns:
    return {key: column.sum() for key, column in tabulated(frames).items()}


def detection_rates(sums: Columns, suffix: str = "") -> Columns:
    tp, fp, fn = (sums[kind + suffix] for kind in KINDS)
    return {
        f"precision{suffix}": share(tp, fp),
        f"recall{suffix}": share(tp, fn),
        f"f1{suffix}": share(2 * tp, fp + fn),
    }


def share(part: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Of whole numbers; 0 where both are."""
    return part / np.maximum(part + rest, 1)


def rounded(rates: Columns) -> Metrics:
    return {key: round(float(rate), DECIMALS) for key, rate in rates.items()}
