"""Telling which layout a folder has."""

from pathlib import Path

from seascaffold.datasets.inventory import Inventory
from seascaffold.datasets.layouts import slr, voyages
from seascaffold.errors import InputError


def open_layout(folder: Path) -> Inventory:
    """List a data set's files. It is quick: it reads the lists and opens no picture."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the path of a data set (see docs/data.md).")
    for layout in (voyages, slr):
        if (folder / layout.MARKER).is_file():
            inventory = layout.list_sources(folder)
            break
    else:
        raise InputError(
            f"{folder} is not a data set: it has no dataset.yaml or train.yaml (see docs/data.md)."
        )
    if not any("train" in camera.splits.values() for camera in inventory.frames):
        raise InputError(f"{folder} has no training frame. Put some frames in the split `train`.")
    return inventory
