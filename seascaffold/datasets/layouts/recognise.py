"""Telling which layout a folder has."""

from pathlib import Path

from seascaffold.datasets.inventory import BoxSources, Inventory
from seascaffold.datasets.layouts import coco, slr, voyages
from seascaffold.datasets.layouts.pictures import visible_entries
from seascaffold.errors import InputError


def open_layout(folder: Path) -> Inventory:
    """List a data set's files. It is quick: it reads the lists and opens no picture."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the path of a data set (see docs/data.md).")
    for layout in (voyages, slr, coco):
        if (folder / layout.MARKER).is_file():
            inventory = layout.list_sources(folder)
            break
    else:
        raise InputError(
            f"{folder} is not a data set: it has no dataset.yaml, train.yaml or train_boxes.json "
            "(see docs/data.md)."
        )
    if not any("train" in camera.splits.values() for camera in inventory.frames):
        raise InputError(f"{folder} has no training frame. Put some frames in the split `train`.")
    _add_box_sources(inventory.boxes, folder)
    return inventory


def _add_box_sources(sources: BoxSources, folder: Path) -> None:
    """The files that every layout may have."""
    parts = {path.name.lower(): path for path in visible_entries(folder)}
    sources.checked = parts.get("checked.txt")
    if "boxes" in parts:
        sources.coco += [path for path in visible_entries(parts["boxes"]) if path.suffix.lower() == ".json"]
