"""Scores as tables for a terminal."""

from collections.abc import Mapping

from seascaffold.evaluation.rates import Metrics


def format_table(title: str, rows: Mapping[str, Metrics]) -> str:
    """A row for each name, and a column for each key that any row has."""
    keys = list({key: None for row in rows.values() for key in row})
    lines = [[title, *keys], *([name, *(_cell(row.get(key)) for key in keys)] for name, row in rows.items())]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths, strict=False)]).rstrip()
        for name, *cells in lines
    )


def format_scores(scores: Metrics) -> str:
    """The total, and its breakdown by size and range where there is one."""
    width = max(map(len, scores["total"]))
    total = "\n".join(f"{name:<{width}}{_cell(value):>12}" for name, value in scores["total"].items())
    tables = [format_table(by, rows) for by in ("size", "range") if (rows := scores.get(f"by_{by}"))]
    return "\n\n".join([total, *tables])


def format_own_scores(metrics: Metrics, danger_range: float, camera_height: float) -> str:
    """Each voyage, and what the danger zone's figures rest on."""
    if not metrics["frames"]:
        return "No validation frame is annotated, so there are no MODS scores."
    table = [format_table("voyage", metrics["voyages"])] if "voyages" in metrics else []
    zone = (
        f"{metrics['frames_danger']} of {metrics['frames']} annotated validation frames have a danger zone, "
        f"which needs a calibration and a measured horizon in view.\nIt reaches {danger_range:g} m from a "
        f"camera {camera_height:g} m above the water: see evaluate in params.yaml."
    )
    return "\n".join([*table, zone])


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
