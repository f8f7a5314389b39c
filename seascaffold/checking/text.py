"""Findings as text."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from seascaffold.checking.findings import ACCEPTABLE, Finding
from seascaffold.errors import InputError

_MOST_NAMES = 500


def describe(findings: list[Finding], detailed: int, pictures: Mapping[int, Path] = {}) -> Iterator[str]:
    """Lines for findings that are worst first. `pictures` are by their place in the list."""
    for (stops, kind), group in groupby(enumerate(findings), lambda item: (item[1].stops, item[1].kind)):
        numbered = list(group)
        yield f"\n{'ERROR' if stops else 'warning'}: {kind.title} ({kind.name}): {len(numbered)}"
        yield f"  {kind.remedy}"
        for number, finding in numbered[:detailed]:
            frame = f"{finding.frame}: " if finding.frame else ""
            picture = f"  {pictures[number]}" if number in pictures else ""
            yield textwrap.indent(f"{frame}{finding.detail}{picture}", "    ")
        if rest := list(dict.fromkeys(finding.frame or finding.detail for _, finding in numbered[detailed:])):
            more = f" and {len(rest) - _MOST_NAMES} more" if len(rest) > _MOST_NAMES else ""
            yield f"    also {', '.join(rest[:_MOST_NAMES])}{more}"


def verdict(findings: list[Finding]) -> str:
    errors = sum(finding.stops for finding in findings)
    outcome = "Training would be wrong." if errors else "The data set is fit for training."
    return f"Errors: {errors}. Warnings: {len(findings) - errors}. {outcome}"


def require_fit(findings: list[Finding], dataset: Path) -> None:
    """In a stage: print the warnings in short, and stop at errors."""
    errors = [finding for finding in findings if finding.stops]
    for kind, group in groupby(findings[len(errors) :], lambda finding: finding.kind):
        print(f"warning: {kind.title}: {sum(1 for _ in group)}")
    details = f"For every finding and its picture, run: seascaffold check {dataset}"
    if errors:
        kinds = ", ".join(dict.fromkeys(each.kind.name for each in errors if each.kind.name in ACCEPTABLE))
        escape = f"If the data is right as it is, add {kinds} to check.accept in params.yaml."
        raise InputError("\n".join(["training would be wrong.", *describe(errors, 5), "", details, escape]))
    if findings:
        print(details)
