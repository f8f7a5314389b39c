"""What every stage script shares."""

import csv
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from seascaffold.errors import exit_on_input_error
from seascaffold.settings.params import read_params


def run(stage: Callable[..., None]) -> None:
    """Call `stage(params, *arguments)`. All of params.yaml is checked, so that a typo wastes no work."""
    with exit_on_input_error():
        stage(read_params(Path("params.yaml")), *sys.argv[1:])


def write_metrics(name: str, metrics: Mapping[str, object]) -> None:
    Path("metrics").mkdir(exist_ok=True)
    Path(f"metrics/{name}.json").write_text(json.dumps(metrics, indent=2) + "\n")


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows(rows[:1])
        writer.writerows(map(_cell, row.values()) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    # A spreadsheet would run such a name as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
