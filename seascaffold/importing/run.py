"""One import, from the sources to the changed data set."""

from collections import Counter
from functools import partial
from pathlib import Path

from seascaffold.datasets.images import read_mask, write_image
from seascaffold.datasets.layouts.pictures import pictures_in, visible_entries
from seascaffold.datasets.layouts.voyages import FORMAT, MARKER, read_splits, require_format
from seascaffold.errors import InputError
from seascaffold.importing import vocabulary
from seascaffold.importing.annotations import Placed, add_labels, place_sheets
from seascaffold.importing.finder import Finder, FrameName
from seascaffold.importing.frame_table import write_frame_table
from seascaffold.importing.frames import add_frames, add_hull
from seascaffold.importing.label_store import LabelStore
from seascaffold.importing.options import Options
from seascaffold.importing.sensors import add_sensors
from seascaffold.importing.sources import Take, read_sources, voyage_name
from seascaffold.importing.transaction import Transaction, changing

Images = dict[str, dict[str, Path]]
"""Each voyage's frames, by their stems."""

_NEED_A_RECORDING = (
    "imu",
    "calibration",
    "field_of_view",
    "hull",
    "times",
    "rate",
    "start",
    "frames",
    "split",
)


def import_sources(sources: list[Path], out: Path, options: Options) -> list[str]:
    """Add the sources to the data set in `out`, and return the lines of a report."""
    report: list[str] = []
    with changing(out) as change:
        images = _stored_images(change)
        takes, exports = read_sources(sources, options, out, change.scratch, report)
        for name in _NEED_A_RECORDING:
            if getattr(options, name) is not None and not takes:
                raise InputError(f"--{name.replace('_', '-')} needs its recording. Give that again too.")
        store = LabelStore(out, images)
        words = vocabulary.Vocabulary(out, options.label, store.classes())
        finder = Finder(images, takes, options.voyage and voyage_name(options.voyage))
        placed = place_sheets(exports, finder, words, options, report)

        labelled = {each.name for each in placed}
        labelled |= {name for name in store.frames if name.stem in images.get(name.voyage, {})}
        for take in takes:
            report += _add_voyage(take, labelled, images, options, change)
        image_of = partial(_image_of, images)
        report += add_labels(placed, store, words, image_of, replace=options.replace)
        store.save(change, image_of)
        _add_validation_masks(placed, change, replace=options.replace)
        if text := words.text():
            change.write(Path(vocabulary.FILE), text)
    return report + ([f"The files as they were are in {change.backup}."] if change.backup else [])


def _stored_images(change: Transaction) -> Images:
    entries = visible_entries(change.folder)
    if (change.folder / MARKER).is_file():
        require_format(change.folder)
    elif entries:
        raise InputError(f"{change.folder} is neither empty nor a data set of voyages. Give another --out.")
    else:
        change.write(Path(MARKER), f"format: {FORMAT}\n")
    return {entry.name: frames for entry in entries if (frames := pictures_in(entry / "frames"))}


def _image_of(images: Images, name: FrameName) -> Path:
    if name.stem not in images.get(name.voyage, {}):
        raise InputError(f"The data set has labels for {name}, but no image. Restore it, or remove them.")
    return images[name.voyage][name.stem]


def _add_voyage(
    take: Take, labelled: set[FrameName], images: Images, options: Options, change: Transaction
) -> list[str]:
    stems = {name.stem for name in labelled if name.voyage == take.voyage}
    footage = add_frames(take, stems, options, change)
    images[take.voyage] = footage.files
    if options.hull:
        add_hull(options.hull, take.voyage, footage.seen[0].file, change)
    lines = list(add_sensors(footage, options, change))
    if footage.added or options.split or change.path(Path(take.voyage, "imu.csv")).exists():
        write_frame_table(footage, change)
    splits = Counter(footage.splits.values())
    return [
        f"{take.voyage}: added {footage.added} of the {take.recording.count} frames in "
        f"{take.recording.path}; it has {splits['train']} for training and {splits['val']} for validation",
        *(f"  {line}" for line in lines),
    ]


def _add_validation_masks(placed: list[Placed], change: Transaction, *, replace: bool) -> None:
    """They give IoU scores. Training frames' masks stay out of the data set."""
    masks = {each.name: each.sheet.mask for each in placed if each.sheet.mask}
    for voyage in {name.voyage for name in masks}:
        staged = change.path(Path(voyage, "frames.csv"))
        for stem, split in read_splits(
            staged if staged.exists() else change.folder / voyage / staged.name
        ).items():
            name, mask = Path(voyage, "masks", f"{stem}.png"), masks.get(FrameName(voyage, stem))
            if mask and split == "val" and (replace or not (change.folder / name).exists()):
                write_image(change.path(name), read_mask(mask))
