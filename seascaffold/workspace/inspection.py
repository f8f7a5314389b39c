"""`seascaffold inspect`: the page of labels, pseudo labels and errors."""

from collections.abc import Callable, Sequence
from fnmatch import filter as matching
from functools import partial
from pathlib import Path

import numpy as np

from seascaffold.datasets.threads import in_threads
from seascaffold.progress import progress
from seascaffold.report.page import Page, Row
from seascaffold.workspace.artifacts import Artifacts


def write_page(folder: Path, patterns: Sequence[str], against: str | None) -> tuple[Path, list[str]]:
    """Of the workspace in the working directory. Returns the file to open, and notes for the user."""
    artifacts, base = Artifacts(), Artifacts(revision=against) if against else None
    names, page = select_frames(artifacts, patterns), Page(folder, against)
    numbers = {name: number for number, name in enumerate(names)}

    def write(name: str) -> Row:
        return page.write_frame(numbers[name], artifacts[name], base[name] if base and name in base else None)

    notes = _notes(artifacts, base, against)
    return page.write_index(Path.cwd().name, for_each_frame(write, names, "Writing"), notes), notes


def select_frames(artifacts: Artifacts, patterns: Sequence[str]) -> list[str]:
    """Each pattern is a name, a folder of frames, or has wildcards. No pattern selects every frame."""
    names, chosen = list(artifacts), set()
    for pattern in patterns:
        if pattern in artifacts:
            chosen.add(pattern)
        elif found := matching(names, pattern) or matching(names, f"{pattern.rstrip('/')}/*"):
            chosen.update(found)
        else:
            raise artifacts.unknown(pattern)
    return [name for name in names if name in chosen or not patterns]


def for_each_frame[Result](work: Callable[[str], Result], names: Sequence[str], title: str) -> list[Result]:
    # Once a block this large has been freed, glibc reuses each frame's arrays and does not map them anew.
    np.empty(30 * 2**20, np.uint8)
    return list(progress(in_threads(partial(work, name) for name in names), title, len(names)))


def _notes(artifacts: Artifacts, base: Artifacts | None, against: str | None) -> list[str]:
    notes = [
        f"Left out{place}, since their inputs have changed: {', '.join(side.outputs.outdated)}."
        for side, place in [(artifacts, ""), (base, f" of {against}")]
        if side and side.outputs.outdated
    ]
    if artifacts.unfinished:
        notes.append(f"Left out, since their stages have not finished: {', '.join(artifacts.unfinished)}.")
    if removed := base and len(base.index.keys() - artifacts.index.keys()):
        notes.append(f"Frames that only {against} has are not shown: {removed}.")
    return notes
