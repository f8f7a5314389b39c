"""Two sets of metrics side by side: what got better or worse, and what passed its tolerance."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from seascaffold.errors import InputError
from seascaffold.report.markdown import table

# A metric's direction comes from the words in the last part of its name.
LOWER_IS_BETTER = {"fp", "fn", "error", "conflict"}
HIGHER_IS_BETTER = {
    "tp",
    "precision",
    "recall",
    "f1",
    "robustness",
    "iou",
    "miou",
    "ap",
    "ap50",
    "auroc",
    "q",
}
# One with nothing to count is left out, while its counts stay: f1 is then no misspelling of fp.
_RATE = re.compile(r"\.(precision|recall|f1)(_danger)?$")


class Change(NamedTuple):
    """None stands for not measured, or for no tolerance."""

    name: str
    before: float | None
    after: float | None
    tolerance: float | None

    @property
    def direction(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if that is unknown."""
        words = set(self.name.rpartition(".")[2].split("_"))
        return -1 if words & LOWER_IS_BETTER else 1 if words & HIGHER_IS_BETTER else 0

    @property
    def difference(self) -> float | None:
        if self.before is None or self.after is None:
            return None
        return round(self.after - self.before, 9)  # or 0.9 - 0.88 would exceed 0.02

    @property
    def verdict(self) -> str:
        if self.after is None:
            return "not measured" if self.before is None else "gone"
        if not self.difference:
            return "new" if self.before is None else "same"
        if not self.direction:
            return "changed"
        return "better" if self.difference * self.direction > 0 else "worse"

    @property
    def fails(self) -> bool:
        if self.tolerance is None or self.verdict == "better":
            return False
        if self.verdict == "gone":
            # A danger zone that held only false alarms has no rates once they are gone.
            return not (self.name.endswith("_danger") and self.before == 0)
        return abs(self.difference or 0) > self.tolerance


def metric_changes(
    before: Mapping[str, float], after: Mapping[str, float], tolerances: Mapping[str, float]
) -> list[Change]:
    """Raises where a tolerance would guard nothing by mistake."""
    measured = {**after, **before}
    ungated = [name for name in measured if name not in tolerances]
    for name in (name for name in tolerances if name not in measured):
        rate = _RATE.search(name)
        likely = [other for other in ungated if not rate or other.endswith(rate[0])]
        for guess in get_close_matches(name.lower(), likely, n=1, cutoff=0.85):
            raise InputError(f"tolerances in params.yaml: there is no metric {name}; did you mean {guess}?")
    if tolerances and not tolerances.keys() & measured.keys():
        raise InputError(
            "No metric under tolerances in params.yaml is measured. Name others, or set it to {}."
        )
    names = {**tolerances, **measured}
    return [Change(name, before.get(name), after.get(name), tolerances.get(name)) for name in names]


def markdown(changes: Sequence[Change], base: str) -> str:
    """The metrics with a tolerance come first. The others fold away, and show only if they changed."""
    gated = [change for change in changes if change.tolerance is not None]
    others = [change for change in changes if change.tolerance is None and change.verdict != "same"]
    failures = sum(change.fails for change in gated)
    outcome = f"{failures} past tolerance" if failures else "none past tolerance"
    if all(change.before is None for change in changes):
        outcome = "it has no metrics, so nothing was compared"
    parts = [f"### Metrics against {_literal(base)}: {outcome}"]
    parts.append(_table(gated) if gated else "params.yaml sets no tolerances.")
    if others:
        parts += [f"<details><summary>Other changes: {len(others)}</summary>", _table(others), "</details>"]
    else:
        parts.append("No other metric changed.")
    return "\n\n".join(parts)


def _table(changes: Iterable[Change]) -> str:
    rows = []
    for change in changes:
        values = _number(change.before), _number(change.after), _number(change.difference or None, "+")
        verdict = f"**{change.verdict}: fails**" if change.fails else change.verdict
        rows.append([_literal(change.name), *values, _number(change.tolerance), verdict])
    return table(["Metric", "Base", "Now", "Change", "Tolerance", "Verdict"], rows, right=range(1, 5))


def _number(value: float | None, sign: str = "") -> str:
    if value is None:
        return ""
    return f"{value:{sign}.0f}" if abs(value) >= 1000 else f"{value:{sign}.4g}"


def _literal(text: str) -> str:
    """As code, since a class's name could hold markup or an @mention."""
    return "`" + re.sub(r"[`\s]", " ", text) + "`"
