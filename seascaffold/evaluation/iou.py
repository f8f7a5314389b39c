"""Intersection over union of each class, against dense masks."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from seascaffold.datasets.classes import CLASS_NAMES, UNKNOWN
from seascaffold.datasets.images import read_mask, resize_mask, size_of
from seascaffold.errors import InputError
from seascaffold.evaluation.predictions import read_prediction, require_predictions
from seascaffold.evaluation.rates import Columns, Metrics, rounded, share, summed
from seascaffold.progress import progress

_CLASSES = len(CLASS_NAMES)


def class_iou(pairs: Iterable[tuple[Path, Path]]) -> Metrics:
    """IoU and accuracy over all pixels of the (dense mask, prediction) pairs."""
    if not (pairs := list(pairs)):
        return {}
    require_predictions([prediction for _, prediction in pairs])
    frames = []
    for mask, prediction in progress(pairs, "IoU"):
        true = read_mask(mask)
        frames.append(pixel_counts(true, resize_mask(read_prediction(prediction), size_of(true)), mask))
    return rounded(iou_rates(summed(frames)))


def pixel_counts(true: np.ndarray, predicted: np.ndarray, mask: Path) -> Metrics:
    """For each class, the known pixels that have it in both pictures, and in just one."""
    unexpected = (true >= _CLASSES) & (true != UNKNOWN) & (true != 255)
    if unexpected.any():
        raise InputError(
            f"{mask} has the value {true[unexpected].min()}. Use 0 for obstacle, 1 for water, 2 for sky, "
            "and 4 or 255 for unknown."
        )
    known, counts = true < _CLASSES, {}
    for number, name in enumerate(CLASS_NAMES):
        is_true, is_predicted = true == number, (predicted == number) & known
        counts[f"{name}_in_both"] = int(np.count_nonzero(is_true & is_predicted))
        counts[f"{name}_in_one"] = int(np.count_nonzero(is_true ^ is_predicted))
    return counts


def iou_rates(sums: Columns) -> Columns:
    """A class that is neither true nor predicted anywhere is left out."""
    both, one = (np.array([sums[f"{name}_in_{where}"] for name in CLASS_NAMES]) for where in ("both", "one"))
    ious = {
        f"iou_{name}": share(both[i], one[i]) for i, name in enumerate(CLASS_NAMES) if (both + one)[i].any()
    }
    if not ious:
        return {}
    # A wrong pixel counts for two classes.
    accuracy = share(both.sum(axis=0), one.sum(axis=0) // 2)
    return ious | {"miou": np.mean(list(ious.values()), axis=0), "accuracy": accuracy}
