"""Adding a recording's frames to its voyage."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from seascaffold.checking.likeness import NEAR_COPY, likeness, signature
from seascaffold.datasets.images import read_hull, read_image, require_same_shape, size_of, write_image
from seascaffold.datasets.index import Split
from seascaffold.datasets.layouts.pictures import pictures_in, stem_of
from seascaffold.datasets.layouts.voyages import FRAME, read_splits
from seascaffold.datasets.motion import columns
from seascaffold.datasets.motion.clocks import frame_seconds
from seascaffold.datasets.picture_files import read_size
from seascaffold.datasets.recordings.stills import Stills
from seascaffold.datasets.tables import read_table
from seascaffold.errors import InputError
from seascaffold.importing.options import Options
from seascaffold.importing.sampling import DEFAULT_FRAMES, Candidate, choose, gather
from seascaffold.importing.sources import Take
from seascaffold.importing.splits import split_by_time, split_like_neighbours
from seascaffold.importing.transaction import Transaction


@dataclass(frozen=True)
class Footage:
    """`seen` is every frame that was looked at. `files` and `splits` have all of the voyage's frames."""

    take: Take
    seen: list[Candidate]
    files: dict[str, Path]
    splits: dict[str, Split]
    added: int


def add_frames(take: Take, labelled: Collection[str], options: Options, change: Transaction) -> Footage:
    """A voyage that is there already keeps its frames, and gains those with labels."""
    folder = change.folder / take.voyage
    files = pictures_in(folder / "frames")
    known = read_splits(folder / "frames.csv") if files else {}
    needed = {*labelled, *files}
    seen = _timed(gather(take, needed, options.frames, change.scratch / "frames" / take.voyage), options)
    _require_same_recording(take, seen, files)
    if missing := sorted(set(labelled) - {frame.stem for frame in seen} - set(files)):
        raise InputError(
            f"{take.recording.path} ends before {missing[0]}, which has labels. Give their recording."
        )

    count = options.frames
    if count is None:
        count = 0 if files else len(seen) if isinstance(take.recording, Stills) else DEFAULT_FRAMES
    chosen = {frame.stem for frame in seen} if count == "all" else choose(seen, needed, count)
    kept = [frame for frame in seen if frame.stem in chosen]
    if not kept:
        raise InputError(f"{take.recording.path} has only blank frames, or --frames is 0. Give --frames all.")
    splits = _splits(take, kept, labelled, known, options)
    added = [frame for frame in kept if frame.stem not in files]
    for frame in added:
        files[frame.stem] = change.path(Path(take.voyage, "frames", frame.file.name))
        frame.file.replace(files[frame.stem])
    seen = [replace(frame, file=files.get(frame.stem, frame.file)) for frame in seen]
    return Footage(take, seen, files, splits, len(added))


def add_hull(hull: Path, voyage: str, frame: Path, change: Transaction) -> None:
    mask = read_hull(hull)
    require_same_shape(hull, size_of(mask), frame, read_size(frame))
    write_image(change.path(Path(voyage, "hull.png")), mask * np.uint8(255))


def _splits(
    take: Take, kept: list[Candidate], labelled: Collection[str], known: dict[str, Split], options: Options
) -> dict[str, Split]:
    if known and not options.split:
        return split_like_neighbours(kept, known) | known
    split = options.split or take.split or "time"
    if split == "time":
        return known | split_by_time(kept, labelled)
    return dict.fromkeys([*known, *(frame.stem for frame in kept)], split)


def _timed(frames: list[Candidate], options: Options) -> list[Candidate]:
    if options.times:
        table = read_table(options.times, [FRAME, replace(columns.CLOCK, required=True)]).columns
        times = dict(zip(map(stem_of, table["frame"].cells), frame_seconds(table["time"]), strict=True))
        return [replace(frame, time=times.get(frame.stem)) for frame in frames]
    if options.rate:
        numbers = [re.findall(r"\d+", frame.stem)[-1:] for frame in frames]
        if not all(numbers):
            raise InputError("--rate needs a number in the name of every frame. Give --times instead.")
        return [
            replace(frame, time=int(number) / options.rate)
            for frame, (number,) in zip(frames, numbers, strict=True)
        ]
    return frames


def _require_same_recording(take: Take, seen: list[Candidate], stored: dict[str, Path]) -> None:
    both = [frame for frame in seen if frame.stem in stored]
    differing = (frame for frame in both if frame.file.read_bytes() != stored[frame.stem].read_bytes())
    alike = (
        likeness(frame.detail, signature(read_image(stored[frame.stem]))) >= NEAR_COPY for frame in differing
    )
    if stored and not (both and all(alike)):
        raise InputError(
            f"The voyage {take.voyage} exists, and {take.recording.path} is another recording. "
            "Give it a new name with --voyage."
        )
