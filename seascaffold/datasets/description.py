"""Which kinds of label a data set has."""

from typing import NamedTuple

from seascaffold.datasets.annotation_reader import Entry, parse_entries
from seascaffold.datasets.checked import checked_lines
from seascaffold.datasets.coco import read_coco
from seascaffold.datasets.inventory import Inventory
from seascaffold.datasets.labels import label_key


class LabelDescription(NamedTuple):
    has_water_edges: bool
    class_names: list[str]
    has_checked: bool


def describe_labels(inventory: Inventory) -> LabelDescription:
    """The classes are the labels in use, sorted, each in its first spelling. No picture is opened."""
    entries = [entry for source in inventory.annotations for entry in parse_entries(source).values()]
    labels = [each.label for entry in entries if isinstance(entry, Entry) for each in entry.obstacles]
    labels += [label for file in inventory.boxes.coco for label in read_coco(file).labels()]
    spellings = {label_key(label): str(label).strip() for label in reversed(labels)}
    return LabelDescription(
        has_water_edges=any(entry.water_edges for entry in entries),
        class_names=[spellings[key] for key in sorted(spellings) if key],
        has_checked=bool(inventory.boxes.checked and checked_lines(inventory.boxes.checked)),
    )
