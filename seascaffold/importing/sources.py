"""Sorting the paths that the user gives into recordings and annotation exports."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from seascaffold.datasets.index import Split
from seascaffold.datasets.layouts.pictures import SUFFIXES, composed, files_under
from seascaffold.datasets.layouts.voyages import SPLITS
from seascaffold.datasets.recordings.opening import is_bag, open_recording
from seascaffold.datasets.recordings.recording import Recording
from seascaffold.datasets.recordings.stills import Stills, is_frame
from seascaffold.datasets.recordings.video import VIDEO_SUFFIXES
from seascaffold.errors import InputError
from seascaffold.importing.archives import unpack_labels
from seascaffold.importing.formats.exports import read_exports
from seascaffold.importing.formats.masks import read_masks
from seascaffold.importing.formats.sheets import Export
from seascaffold.importing.formats.yolo import names_in
from seascaffold.importing.options import Options

_SAY_NOTHING = {"images", "image", "img", "imgs", "frames", "jpegimages", "data"}
_RESERVED = {"boxes", "replaced"}


@dataclass(frozen=True)
class Take:
    """A recording, the name of the voyage that it becomes, and the split that its folder is named for."""

    voyage: str
    recording: Recording
    split: Split | None

    def stem(self, shot_name: str) -> str:
        """A video's or a bag's frames carry the voyage's name, so that they can be labelled anywhere."""
        return (
            shot_name if isinstance(self.recording, Stills) else self.voyage + shot_name.removeprefix("frame")
        )


def read_sources(
    sources: list[Path], options: Options, out: Path, scratch: Path, report: list[str]
) -> tuple[list[Take], list[Export]]:
    """Each folder of images is a voyage, and so is each video and each bag."""
    takes = []
    pictures, texts = defaultdict(list), {}
    listings = {source: _list(source, out, scratch / str(number)) for number, source in enumerate(sources)}
    for root, files in listings.values():
        top = root.resolve()
        for file in files:
            folders = [top.name, *file.relative_to(root).parts[:-1]]
            if is_bag(file) or file.suffix.lower() in VIDEO_SUFFIXES:
                opened = open_recording(file, image_topic=options.image_topic, imu_topic=options.imu_topic)
                words = [*folders[1:], file.resolve().name if file.is_dir() else file.stem]
                takes.append(Take(voyage_name(options.voyage or "-".join(words)), opened, _split_of(folders)))
            elif file.suffix.lower() not in SUFFIXES:
                texts[file] = "/".join([*folders, f"{file.stem}.jpg"])
            elif is_frame(file.relative_to(root)) and not _is_one_of(file, options.hull, options.masks):
                pictures[top, tuple(folders[1:])].append(file)
    for (root, inner), files in pictures.items():
        telling = [name for name in (root.name, *inner) if name.lower() not in _SAY_NOTHING]
        name = voyage_name(options.voyage or "-".join(telling) or root.parent.name)
        takes.append(Take(name, Stills(files[0].parent, files), _split_of([root.name, *inner])))
    _require_distinct(takes, options.voyage)
    exports = read_exports(
        item for item in texts.items() if not _is_one_of(item[0], options.imu, options.times)
    )

    read = {sheet.file for export in exports for sheet in export.sheets} | {each.source for each in exports}
    for source, (_, files) in listings.items():
        if read.isdisjoint(files) and all(file in texts for file in files):
            raise InputError(
                f"{source} holds no images, video, bag or annotations of a known format. "
                "An IMU's log goes after --imu, and a camera's calibration after --calibration."
            )
    unknown = [file for file in texts if file.suffix.lower() in (".json", ".xml") and file not in read]
    if unknown := [file for file in unknown if not _is_one_of(file, options.calibration)]:
        report.append(f"Passed over {unknown[0]}: its format is unknown ({len(unknown)} in all).")
    return takes, exports + ([read_masks(options.masks)] if options.masks else [])


def _split_of(folders: list[str]) -> Split | None:
    """An export that is split already has a folder for each split. A source called "test" is just a trial."""
    names = [folder.lower() for folder in folders]
    return (
        "val" if "test" in names[1:] else next((SPLITS[name] for name in names[::-1] if name in SPLITS), None)
    )


def _list(source: Path, out: Path, scratch: Path) -> tuple[Path, list[Path]]:
    """A source's files, and the folder that their names start from."""
    if not source.exists():
        raise InputError(f"{source} does not exist. Correct the path.")
    if source.suffix.lower() == ".zip":
        source = unpack_labels(source, scratch / source.name)
    elif source.suffix.lower() in (".yaml", ".yml") and names_in(source):
        source = source.parent
    if not source.is_dir() or is_bag(source):
        return source.parent, [source]
    return source, files_under(
        source, lambda path: path.is_dir() and not is_bag(path) and not path.samefile(out)
    )


def _is_one_of(file: Path, *others: Path | None) -> bool:
    return any(other and file.resolve().is_relative_to(other.resolve()) for other in others)


def _require_distinct(takes: list[Take], chosen: str | None) -> None:
    if chosen and len(takes) > 1:
        raise InputError(f"--voyage names one recording, and there are {len(takes)}. Give one at a time.")
    for name, count in Counter(take.voyage.casefold() for take in takes).items():
        if count > 1:
            raise InputError(
                f"{count} recordings would be the voyage {name}. Import each with its own --voyage."
            )


def voyage_name(words: str) -> str:
    """A folder's name that is valid everywhere, and that the layout has no other use for."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", composed(words)).strip(". ") or "voyage"
    return f"{name}-voyage" if name.lower() in _RESERVED else name
