"""The layout of MaSTr1325, with the split files and weak annotations of scaffolding learning (SLR)."""

from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from seascaffold.datasets.documents import parse_yaml, read_text
from seascaffold.datasets.index import Split
from seascaffold.datasets.inventory import (
    AnnotationSources,
    BoxSources,
    FrameSources,
    HorizonSources,
    Inventory,
)
from seascaffold.datasets.layouts.coco import split_files
from seascaffold.datasets.layouts.pictures import pictures_in, stem_of
from seascaffold.errors import InputError

MARKER = "train.yaml"


def _inside(relative: str) -> str:
    path = PureWindowsPath(relative)  # understands both kinds of slash
    if path.anchor or ".." in path.parts:
        raise ValueError("must be a path inside the data set's folder")
    return path.as_posix()


Inside = Annotated[str, AfterValidator(_inside)]


class SplitFile(BaseModel):
    """Other keys name the outputs of other programs, and are passed over."""

    image_dir: Inside
    image_list: Inside | None = None
    mask_dir: Inside | None = None
    imu_dir: Inside | None = None


def list_sources(folder: Path) -> Inventory:
    frames, horizons, inventory = FrameSources(images={}, splits={}), HorizonSources(masks={}), Inventory()
    present: set[str] = set()
    split: Split
    for split in ("train", "val") if (folder / "val.yaml").exists() else ("train",):
        parts = parse_yaml(folder / f"{split}.yaml", SplitFile)
        images = pictures_in(folder / parts.image_dir)
        present.update(images)
        names = _listed(folder, parts, images)
        if both := [name for name in names if name in frames.splits]:
            raise InputError(f"{folder}: {both[0]} is in both train.yaml and val.yaml. Keep it in one.")
        frames.images |= {name: images[name] for name in names}
        frames.splits |= dict.fromkeys(names, split)
        if parts.imu_dir:
            horizons.masks |= _masks(folder / parts.imu_dir, names, "")
        if parts.mask_dir:
            masks = inventory.masks if split == "val" else inventory.training_masks
            masks |= _masks(folder / parts.mask_dir, names, "m")
    unlisted = sorted(present - frames.images.keys())
    if (file := folder / "weak_annotations.json").exists():
        inventory.annotations = [AnnotationSources(file=file, dialect="slr", unlisted=unlisted)]
    inventory.boxes = BoxSources(coco=list(split_files(folder).values()), unlisted=unlisted)
    inventory.frames, inventory.horizon = [frames], [horizons]
    return inventory


def _listed(folder: Path, parts: SplitFile, images: dict[str, Path]) -> list[str]:
    if parts.image_list is None:
        return sorted(images)
    path = folder / parts.image_list
    names = sorted({stem_of(line) for line in read_text(path).splitlines() if line.strip()})
    if missing := [name for name in names if name not in images]:
        raise InputError(
            f"{path} lists {missing[0]!r}, which is not in {folder / parts.image_dir}. "
            "Add the image or remove the line."
        )
    return names


def _masks(folder: Path, names: list[str], ending: str) -> dict[str, Path]:
    masks = pictures_in(folder)
    return {name: masks[name + ending] for name in names if name + ending in masks}
