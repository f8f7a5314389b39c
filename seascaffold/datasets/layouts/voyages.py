"""The project's own layout: a folder for each voyage, with its frames, annotations and sensors."""

from pathlib import Path

from pydantic import BaseModel

from seascaffold.datasets.cells import TIME, seconds
from seascaffold.datasets.documents import parse_yaml
from seascaffold.datasets.headers import Heading
from seascaffold.datasets.index import Split
from seascaffold.datasets.inventory import AnnotationSources, FrameSources, HorizonSources, Inventory
from seascaffold.datasets.layouts.pictures import (
    composed,
    pictures_in,
    refuse_strays,
    stem_of,
    visible_entries,
)
from seascaffold.datasets.tables import Column, read_table
from seascaffold.errors import InputError

MARKER = "dataset.yaml"
FORMAT = 1
JOURNAL = ".importing/journal.json"
"""It exists only while an import moves its files into place."""

FRAME, _SPLIT = Heading(("frame", "filename", "file", "image")), Heading(("split",))
SPLITS: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
}


class Description(BaseModel):
    """Other keys, such as a title or a licence, are the user's own."""

    format: int


def require_format(folder: Path) -> None:
    version = parse_yaml(folder / MARKER, Description).format
    if version != FORMAT:
        raise InputError(
            f"{folder / MARKER} has format {version}, and this version reads format {FORMAT}. "
            "Correct the number, or upgrade seascaffold."
        )


def list_sources(folder: Path) -> Inventory:
    require_format(folder)
    if (folder / JOURNAL).exists():
        raise InputError(f"An import into {folder} was cut off. Run it again, which first takes it back.")
    inventory = Inventory()
    for voyage in filter(Path.is_dir, visible_entries(folder)):
        parts = parts_of(voyage)
        if parts.keys() & {"frames", "frames.csv"}:
            _add_voyage(inventory, voyage, parts)
    if not inventory.frames:
        raise InputError(
            f"{folder} has no voyage. Add a folder with frames/ and frames.csv (see docs/data.md)."
        )
    inventory.boxes.annotations = inventory.annotations
    return inventory


def parts_of(voyage: Path) -> dict[str, Path]:
    """By their usual names. Case matters on Linux alone, and a data set must mean the same everywhere."""
    return {path.name.lower().replace(".yml", ".yaml"): path for path in visible_entries(voyage)}


def _add_voyage(inventory: Inventory, voyage: Path, parts: dict[str, Path]) -> None:
    for part in ("frames", "frames.csv", *(["calibration.yaml"] if "imu.csv" in parts else [])):
        if part not in parts:
            raise InputError(f"{voyage / part} is missing. Add it (see docs/data.md).")
    prefix = f"{composed(voyage.name)}/"
    images, horizons, masks = (
        pictures_in(parts.get(part, voyage / part)) for part in ("frames", "horizons", "masks")
    )
    columns = read_table(
        parts["frames.csv"], [FRAME, _SPLIT, *([TIME] if "imu.csv" in parts else [])]
    ).columns
    rows = _rows(columns["frame"], images)
    splits = {stem: _split(columns["split"], row) for stem, row in rows.items()}
    refuse_strays(horizons, images)
    refuse_strays(masks, images)

    inventory.frames.append(
        FrameSources(
            images={prefix + stem: images[stem] for stem in rows},
            splits={prefix + stem: split for stem, split in splits.items()},
            hull=parts.get("hull.png"),
        )
    )
    if "annotations.json" in parts:
        inventory.annotations.append(
            AnnotationSources(file=parts["annotations.json"], dialect="voyages", prefix=prefix)
        )
    for stem, path in masks.items():
        (inventory.masks if splits[stem] == "val" else inventory.training_masks)[prefix + stem] = path

    unmasked = {prefix + stem: row for stem, row in rows.items() if stem not in horizons}
    times = _times(columns["time"], unmasked) if "time" in columns else {}
    if horizons or times:
        inventory.horizon.append(
            HorizonSources(
                masks={prefix + stem: path for stem, path in horizons.items()},
                calibration=parts.get("calibration.yaml"),
                log=parts["imu.csv"] if times else None,
                times=times,
            )
        )


def read_splits(table: Path) -> dict[str, Split]:
    columns = read_table(table, [FRAME, _SPLIT]).columns
    return {stem_of(name): _split(columns["split"], row) for row, name in enumerate(columns["frame"].cells)}


def read_times(table: Path) -> dict[str, float]:
    columns = read_table(table, [FRAME, TIME]).columns
    return dict(zip(map(stem_of, columns["frame"].cells), seconds(columns["time"]).tolist(), strict=True))


def _rows(frames: Column, images: dict[str, Path]) -> dict[str, int]:
    """The row of each image, in the order of the images: sorting the table changes nothing."""
    rows: dict[str, int] = {}
    for row, stem in enumerate(map(stem_of, frames.cells)):
        if stem not in images:
            raise frames.error(row, "is not in frames/. Correct the name, or remove the row.")
        if rows.setdefault(stem, row) != row:
            raise frames.error(row, "is listed twice. Keep one row.")
    for stem, path in images.items():
        if stem not in rows:
            raise InputError(f"{path} has no row in {frames.path}. Add one, or remove the image.")
    return {stem: rows[stem] for stem in images}


def _split(column: Column, row: int) -> Split:
    if column.cells[row].lower() not in SPLITS:
        raise column.error(row, "is unknown. Write train or val.")
    return SPLITS[column.cells[row].lower()]


def _times(column: Column, rows: dict[str, int]) -> dict[str, float]:
    column = column.select(list(rows.values()))
    times = seconds(column).round(6).tolist()
    first: dict[float, int] = {}
    for row, time in enumerate(times):
        if first.setdefault(time, row) != row:
            raise column.error(row, "is that of another frame too. Give the times more decimals.")
    return dict(zip(rows, times, strict=True))
