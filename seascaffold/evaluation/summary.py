"""The MODS metrics, as they are written to JSON."""

from statistics import fmean
from typing import Any

import numpy as np

from seascaffold.evaluation.protocol import FrameScore

Metrics = dict[str, Any]
_COUNTS = ("tp", "fp", "fn", "tp_danger", "fp_danger", "fn_danger")
_DECIMALS = 6


def frame_metrics(score: FrameScore) -> Metrics:
    kinds = {"tp": score.true_positives, "fp": score.false_positives, "fn": score.false_negatives}
    return {
        **{kind: sum(finding.count for finding in findings) for kind, findings in kinds.items()},
        **{
            f"{kind}_danger": sum(finding.count for finding in findings if finding.in_danger_zone)
            for kind, findings in kinds.items()
        },
        "water_edge_error": round(score.water_edge_error, _DECIMALS),
        "edge_hits": score.edge_hits,
        "edge_misses": score.edge_misses,
        "undershoot": int(np.count_nonzero(score.undershoot)),
        "fp_boxes": [list(finding.box) for finding in score.false_positives],
    }


def total_metrics(frames: list[Metrics]) -> Metrics:
    """Rates come from the counts summed over frames; the edge error is the mean of the frames'."""
    total: Metrics = {key: sum(frame[key] for frame in frames) for key in _COUNTS}
    for zone in ("", "_danger"):
        tp, fp, fn = (total[kind + zone] for kind in ("tp", "fp", "fn"))
        total[f"precision{zone}"] = _rate(tp, fp)
        total[f"recall{zone}"] = _rate(tp, fn)
        total[f"f1{zone}"] = _rate(2 * tp, fp + fn)
    hits, misses = (sum(frame[key] for frame in frames) for key in ("edge_hits", "edge_misses"))
    total["water_edge_error"] = round(fmean(frame["water_edge_error"] for frame in frames), _DECIMALS)
    total["edge_robustness"] = _rate(hits, misses) if misses else 1.0
    return total


def _rate(right: int, wrong: int) -> float:
    return round(right / (right + wrong), _DECIMALS) if right else 0.0
