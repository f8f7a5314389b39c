"""Where a model fails: its scores by the obstacles' size and range, and by sequence."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise

from seascaffold.evaluation.rates import KINDS, Metrics, detection_rates, rounded, summed
from seascaffold.evaluation.summary import meaningful_metrics

SIDES = (8, 16, 32, 96)  # pixels
RANGES = (5, 15, 30, 60)  # metres


def by_size(findings: list[Metrics]) -> Metrics:
    """By the side of a square as large as the box."""

    def side(finding: Metrics) -> float:
        x0, y0, x1, y1 = finding["box"]
        return math.sqrt(abs((x1 - x0) * (y1 - y0)))

    return _binned(findings, side, SIDES, "px")


def by_range(findings: list[Metrics]) -> Metrics:
    located = [finding for finding in findings if finding["range"] is not None]
    return _binned(located, lambda finding: finding["range"], RANGES, "m")


def _binned(
    findings: list[Metrics], measure: Callable[[Metrics], float], bounds: tuple[int, ...], unit: str
) -> Metrics:
    """A bound belongs to the bin above it. Empty bins are left out."""
    names = [*(f"{low}-{high} {unit}" for low, high in pairwise((0, *bounds))), f"{bounds[-1]}+ {unit}"]
    bins = [Counter(dict.fromkeys(KINDS, 0)) for _ in names]
    for finding in findings:
        bins[bisect(bounds, measure(finding))][finding["kind"]] += finding["count"]
    return {
        name: dict(counts) | rounded(detection_rates(summed([dict(counts)])))
        for name, counts in zip(names, bins, strict=True)
        if counts.total()
    }


def by_sequence(frames: Mapping[str, Metrics]) -> Metrics:
    """Of the frames called SEQUENCE/F."""
    sequences: dict[str, list[Metrics]] = {}
    for name, frame in frames.items():
        if "/" in name:
            sequences.setdefault(name.partition("/")[0], []).append(frame)
    return {name: meaningful_metrics(members) for name, members in sequences.items()}
