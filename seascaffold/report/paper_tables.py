"""The scaffolding paper's Tables 1 to 4, in Markdown."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from seascaffold.report.markdown import spread, table

Seeds = Sequence[Mapping[str, float]]
"""metrics/mods.json, for each seed."""


class Table(NamedTuple):
    """`rows` name variants, and `columns` metrics; both map to their headings."""

    title: str
    rows: dict[str, str]
    columns: dict[str, str]


DETECTION = {
    "water_edge_error": "Edge, px",
    "precision": "Pr",
    "recall": "Re",
    "f1": "F1",
    "precision_danger": "Danger Pr",
    "recall_danger": "Danger Re",
    "f1_danger": "Danger F1",
}
TABLES = {
    1: Table(
        "Ablations",
        {
            "slr": "SLR",
            "no-constraints": "No constraints in the estimate",
            "no-features": "No features",
            "no-retraining": "No re-training",
            "no-pairwise": "No pairwise loss",
            "dense-warmup": "Dense warm-up",
        },
        DETECTION,
    ),
    2: Table(
        "Networks",
        {
            "refinenet-dense": "RefineNet, dense",
            "deeplabv3-dense": "DeepLabV3, dense",
            "bisenet-dense": "BiSeNet, dense",
            "wasr-dense": "WaSR, dense",
            "deeplabv3-slr": "DeepLabV3, SLR",
            "wasr-slr": "WaSR, SLR",
        },
        DETECTION,
    ),
    3: Table(
        "Rounds",
        {"slr": "1", "two-rounds": "2", "three-rounds": "3"},
        {key: DETECTION[key] for key in ("water_edge_error", "f1", "f1_danger")},
    ),
    4: Table(
        "Segmentation",
        {"dense": "Dense", "slr": "SLR"},
        {
            "iou_water": "Water IoU",
            "iou_sky": "Sky IoU",
            "iou_obstacle": "Obstacle IoU",
            "accuracy": "Accuracy",
        },
    ),
}


def paper_tables(numbers: Sequence[int], scores: Mapping[str, Seeds]) -> str:
    return "\n\n".join(_paper_table(number, scores) for number in numbers)


def _paper_table(number: int, scores: Mapping[str, Seeds]) -> str:
    title, rows, columns = TABLES[number]
    cells = [
        [heading, *(_cell(scores[variant], metric) for metric in columns)]
        for variant, heading in rows.items()
    ]
    return table([f"Table {number}: {title}", *columns.values()], cells)


def _cell(seeds: Seeds, metric: str) -> str:
    """Empty for what the data cannot show, such as IoU without masks."""
    values = [scores[metric] for scores in seeds if metric in scores]
    return spread(values, 1 if metric == "water_edge_error" else 3) if values else ""
