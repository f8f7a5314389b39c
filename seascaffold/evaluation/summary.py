"""The MODS metrics, as they are written to JSON."""

from collections.abc import Iterable

import numpy as np

from seascaffold.evaluation.protocol import FrameScore
from seascaffold.evaluation.rates import DECIMALS, Columns, Metrics, detection_rates, rounded, share, summed

_COUNTS = ("tp", "fp", "fn", "tp_danger", "fp_danger", "fn_danger")


def frame_metrics(score: FrameScore) -> Metrics:
    kinds = {"tp": score.true_positives, "fp": score.false_positives, "fn": score.false_negatives}
    return {
        **{kind: sum(finding.count for finding in findings) for kind, findings in kinds.items()},
        **{
            f"{kind}_danger": sum(finding.count for finding in findings if finding.in_danger_zone)
            for kind, findings in kinds.items()
        },
        "water_edge_error": round(score.water_edge_error, DECIMALS),
        "edge_hits": score.edge_hits,
        "edge_misses": score.edge_misses,
        "undershoot": int(np.count_nonzero(score.undershoot)),
        "fp_boxes": [list(finding.box) for finding in score.false_positives],
    }


def total_metrics(frames: Iterable[Metrics]) -> Metrics:
    sums = summed(frames)
    return {key: int(sums[key]) for key in _COUNTS if key in sums} | rounded(mods_rates(sums))


def mods_rates(sums: Columns) -> Columns:
    """Rates come from the counts summed over frames; the edge error is the mean of the frames'."""
    rates = detection_rates(sums) | (detection_rates(sums, "_danger") if "tp_danger" in sums else {})
    return rates | {
        "water_edge_error": sums["water_edge_error"] / sums["frames"],
        "edge_robustness": 1 - share(sums["edge_misses"], sums["edge_hits"]),
    }
