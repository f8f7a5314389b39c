"""The COCO layout: a folder of images, and a file of boxes for each split."""

from pathlib import Path

from seascaffold.datasets.coco import read_coco
from seascaffold.datasets.index import Split
from seascaffold.datasets.inventory import BoxSources, FrameSources, Inventory
from seascaffold.datasets.layouts.names import FrameNames
from seascaffold.datasets.layouts.pictures import composed, pictures_in, visible_entries
from seascaffold.errors import InputError

MARKER = "train_boxes.json"


def split_files(folder: Path) -> dict[Split, Path]:
    files: dict[Split, Path] = {"train": folder / MARKER, "val": folder / "val_boxes.json"}
    return {split: file for split, file in files.items() if file.exists()}


def list_sources(folder: Path) -> Inventory:
    images, files = _pictures_below(folder / "images"), split_files(folder)
    names = FrameNames(images)
    splits: dict[str, Split] = {}
    for split, file in files.items():
        for image in read_coco(file).images:
            name = names.find(image.file_name, file)
            if splits.setdefault(name, split) != split:
                raise InputError(f"{name} is in both {files['train']} and {file}. Keep it in one.")
    return Inventory(
        frames=[FrameSources(images=images, splits={name: splits.get(name, "train") for name in images})],
        boxes=BoxSources(coco=list(files.values())),
    )


def _pictures_below(folder: Path) -> dict[str, Path]:
    pictures = pictures_in(folder)
    for inner in filter(Path.is_dir, visible_entries(folder)):
        pictures |= {f"{composed(inner.name)}/{name}": path for name, path in _pictures_below(inner).items()}
    return pictures
