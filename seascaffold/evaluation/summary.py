"""The MODS metrics, as they are written to JSON."""

from collections.abc import Iterable

import numpy as np

from seascaffold.evaluation.protocol import FrameScore
from seascaffold.evaluation.rates import (
    DECIMALS,
    KINDS,
    Columns,
    Metrics,
    detection_rates,
    rounded,
    share,
    summed,
)

_COUNTS = ("tp", "fp", "fn", "tp_danger", "fp_danger", "fn_danger")


def frame_metrics(score: FrameScore) -> Metrics:
    """A frame without a danger zone has no counts for it."""
    kinds = score.findings
    return {
        **{kind: sum(finding.count for finding in findings) for kind, findings in kinds.items()},
        **{
            f"{kind}_danger": sum(finding.count for finding in findings if finding.in_danger_zone)
            for kind, findings in kinds.items()
            if score.danger_zone is not None
        },
        "water_edge_error": round(score.water_edge_error, DECIMALS),
        "edge_hits": score.edge_hits,
        "edge_misses": score.edge_misses,
        "undershoot": int(np.count_nonzero(score.undershoot)),
        "fp_boxes": [list(finding.box) for finding in score.false_positives],
    }


def total_metrics(frames: Iterable[Metrics]) -> Metrics:
    if not (sums := summed(frames)):
        return {}
    return {key: int(sums[key]) for key in _COUNTS if key in sums} | rounded(mods_rates(sums))


def mods_rates(sums: Columns) -> Columns:
    """Rates come from the counts summed over frames; the edge error is the mean of the frames'."""
    rates = detection_rates(sums) | (detection_rates(sums, "_danger") if "tp_danger" in sums else {})
    return rates | {
        "water_edge_error": sums["water_edge_error"] / sums["frames"],
        "edge_robustness": 1 - share(sums["edge_misses"], sums["edge_hits"]),
    }


def meaningful_metrics(frames: list[Metrics]) -> Metrics:
    """The total, with the frames behind it, and without rates that have nothing to count.

    A calm voyage without obstacles would otherwise show an F1 of 0, and open sea a perfect water edge.
    """
    total, empty = total_metrics(frames), []
    for zone in ("", "_danger"):
        if not any(total.get(kind + zone) for kind in KINDS):
            empty += [rate + zone for rate in ("precision", "recall", "f1")]
    if not any(frame["edge_hits"] + frame["edge_misses"] for frame in frames):
        empty += ["water_edge_error", "edge_robustness"]
    total |= {"frames": len(frames), "frames_danger": sum("tp_danger" in frame for frame in frames)}
    return {key: value for key, value in total.items() if key not in empty}
