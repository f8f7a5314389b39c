"""Scores as tables for a terminal."""

from collections.abc import Mapping

from seascaffold.evaluation.rates import Metrics


def format_table(title: str, rows: Mapping[str, Metrics]) -> str:
    """A row for each name, and a column for each key that any row has."""
    keys = list({key: None for row in rows.values() for key in row})
    lines = [[title, *keys], *([name, *(_cell(row.get(key)) for key in keys)] for name, row in rows.items())]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in lines
    )


def format_total(total: Metrics) -> str:
    width = max(map(len, total)) + 2
    return "\n".join(f"{name:<{width}}{_cell(value):>10}" for name, value in total.items())


def format_comparison(comparison: Metrics) -> str:
    rows = {key: row | {"verdict": _verdict(key, row)} for key, row in comparison["metrics"].items()}
    method = (
        f"a {comparison['confidence']:.0%} paired bootstrap interval over {comparison['runs']} runs of frames"
    )
    return f"{format_table('against', rows)}\nlow to high is {method}."


def _verdict(key: str, row: Metrics) -> str:
    if row["low"] <= 0 <= row["high"]:
        return "within noise"
    return "better" if (row["low"] > 0) != key.endswith("_error") else "worse"


def _cell(value: object) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "-" if value is None else str(value)
