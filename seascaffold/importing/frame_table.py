"""A voyage's frames.csv."""

import csv
from pathlib import Path

from seascaffold.datasets.layouts.voyages import read_times
from seascaffold.errors import InputError
from seascaffold.importing.frames import Footage
from seascaffold.importing.transaction import Transaction


def write_frame_table(footage: Footage, change: Transaction) -> None:
    times = {frame.stem: f"{frame.time:.6f}" for frame in footage.seen if frame.time is not None}
    name = Path(footage.take.voyage, "frames.csv")
    log = name.with_name("imu.csv")
    if (change.folder / log).exists() and not change.path(log).exists():
        times = _on_stored_clock(times, change.folder / name)
    with change.path(name).open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(("frame", "time", "split"))
        for stem, path in sorted(footage.files.items()):
            # With its folder, a spreadsheet takes no name for a formula, nor the reader for a comment.
            safe = path.name if path.name[0].isalnum() else f"frames/{path.name}"
            rows.writerow((safe, times.get(stem, ""), footage.splits[stem]))


def _on_stored_clock(times: dict[str, str], table: Path) -> dict[str, str]:
    """New frames must be timed as those that the voyage's log was fitted to."""
    known = read_times(table)
    if not times or any(abs(float(times[stem]) - known[stem]) > 1e-3 for stem in times.keys() & known):
        raise InputError(
            f"{table} has other times for these frames. Give the same --times or --rate as before."
        )
    return {stem: f"{time:.6f}" for stem, time in known.items()} | times
