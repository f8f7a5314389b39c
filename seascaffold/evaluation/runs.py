"""Groups of frames that vary together. Neighbouring frames are near copies, and no independent samples."""

import re
from collections.abc import Iterable

import numpy as np

ENOUGH_RUNS = 10
_JUMP = 10  # times the usual step between the numbers of a sequence's frames
_LAST_NUMBER = re.compile(r"(\d+)\D*$")


def find_runs(names: Iterable[str]) -> list[list[str]]:
    """Whole sequences, if there are enough. Otherwise they are cut where their frame numbers jump,
    and then the longest runs are halved.
    """
    sequences: dict[str, list[str]] = {}
    for name in sorted(names, key=lambda name: (_number(name), name)):
        sequences.setdefault(_sequence(name), []).append(name)
    runs = list(sequences.values())
    if len(runs) < ENOUGH_RUNS:
        runs = [run for sequence in runs for run in _cut_at_jumps(sequence)]
    while len(runs) < ENOUGH_RUNS and len(longest := max(runs, key=len)) > 1:
        runs.remove(longest)
        runs += [longest[: len(longest) // 2], longest[len(longest) // 2 :]]
    return sorted(runs)


def _sequence(name: str) -> str:
    """The folder, or without one all before the frame's number."""
    return name.partition("/")[0] if "/" in name else _LAST_NUMBER.sub("", name)


def _number(name: str) -> int:
    found = _LAST_NUMBER.search(name)
    return int(found[1]) if found else 0


def _cut_at_jumps(names: list[str]) -> list[list[str]]:
    steps = np.diff([float(_number(name)) for name in names])
    usual = np.median(steps) if len(steps) else 1
    cuts = np.flatnonzero(steps > _JUMP * max(usual, 1)) + 1
    return [run.tolist() for run in np.split(np.array(names), cuts)]
