"""The reweighting paper's Table 1, in Markdown."""

from collections.abc import Sequence
from statistics import mean
from typing import Any, NamedTuple

from seascaffold.report.markdown import spread, table

VARIANTS = ("plain", "reweighted")
METRICS = {"ap50": "AP50", "ap": "AP50:95"}


class Run(NamedTuple):
    """One seed of a blend, with its metrics/detector.json and metrics/suspects.json."""

    blend: str
    detector: dict[str, Any]
    suspects: dict[str, float]


def blend_table(runs: Sequence[Run]) -> str:
    blends = {run.blend: [other for other in runs if other.blend == run.blend] for run in runs}
    classes = list(runs[0].detector["plain"]["classes"])
    header, rows = ["Score", "Class", "Training", *(f"({blend})" for blend in blends)], []
    for metric, title in METRICS.items():
        for name in [*classes, None]:
            for variant in VARIANTS:
                cells = [
                    spread([_score(run, variant, name, metric) for run in seeds]) for seeds in blends.values()
                ]
                rows.append([title, "mean" if name is None else name, variant, *cells])
    return "\n".join([table(header, rows), "", *_findings(blends["i"], blends["harder"])])


def _findings(clean: list[Run], damaged: list[Run]) -> list[str]:
    best, plain, reweighted = (
        mean(run.detector[variant]["ap50"] for run in runs)
        for runs, variant in [(clean, "plain"), (damaged, "plain"), (damaged, "reweighted")]
    )
    share = f", or {(reweighted - plain) / (best - plain):.0%}" if best > plain else ""
    lines = [
        f"Damage costs plain training {best - plain:.3f} AP50.",
        f"Reweighting wins back {reweighted - plain:.3f}{share}.",
    ]
    for key in (key for key in damaged[0].suspects if key.startswith("auroc")):
        lines.append(f"Finding the changed frames, {key}: {spread([run.suspects[key] for run in damaged])}")
    return lines


def _score(run: Run, variant: str, name: str | None, metric: str) -> float:
    scores = run.detector[variant]
    return (scores if name is None else scores["classes"][name])[metric]
