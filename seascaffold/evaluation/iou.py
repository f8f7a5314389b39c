"""Intersection over union of each class, against dense masks."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import numpy as np

from seascaffold.datasets.classes import CLASS_NAMES, UNKNOWN
from seascaffold.datasets.images import read_mask, resize_mask, size_of
from seascaffold.errors import InputError
from seascaffold.evaluation.predictions import read_prediction, require_predictions
from seascaffold.progress import progress

_CLASSES = len(CLASS_NAMES)
_MASK_VALUES = (*range(_CLASSES), UNKNOWN, 255)


def class_iou(pairs: Iterable[tuple[Path, Path]]) -> dict[str, float]:
    """IoU over all pixels of the (dense mask, prediction) pairs. A class that is in neither is left out."""
    pairs = list(pairs)
    require_predictions([prediction for _, prediction in pairs])
    confusion = np.zeros((_CLASSES, _CLASSES), int)
    for mask, prediction in progress(pairs, "IoU"):
        confusion += _confusion(mask, prediction)
    shared = confusion.diagonal()
    unions = confusion.sum(axis=0) + confusion.sum(axis=1) - shared
    ious = {f"iou_{name}": shared[i] / unions[i] for i, name in enumerate(CLASS_NAMES) if unions[i]}
    if ious:
        ious |= {"miou": fmean(ious.values()), "accuracy": shared.sum() / confusion.sum()}
    return {key: round(float(iou), 6) for key, iou in ious.items()}


def _confusion(mask: Path, prediction: Path) -> np.ndarray:
    """Pixel counts (true class, predicted class)."""
    true = read_mask(mask)
    predicted = resize_mask(read_prediction(prediction), size_of(true))
    pairs = true.astype(np.intp) * _CLASSES + predicted
    counts = np.bincount(pairs.ravel(), minlength=(max(_MASK_VALUES) + 1) * _CLASSES)
    unexpected = np.setdiff1d(np.flatnonzero(counts) // _CLASSES, _MASK_VALUES)
    if len(unexpected):
        raise InputError(
            f"{mask} has the value {unexpected[0]}. Use 0 for obstacle, 1 for water, 2 for sky, "
            "and 4 or 255 for unknown."
        )
    return counts[: _CLASSES**2].reshape(_CLASSES, _CLASSES)
