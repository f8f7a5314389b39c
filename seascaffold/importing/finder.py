"""Finding the frame that a sheet is about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from seascaffold.datasets.layouts.pictures import composed, stem_of
from seascaffold.datasets.recordings.stills import Stills
from seascaffold.errors import InputError
from seascaffold.importing.formats.sheets import Sheet
from seascaffold.importing.sources import Take

_CVAT_FRAME = re.compile(r"frame(_\d{6})")


class FrameName(NamedTuple):
    voyage: str
    stem: str

    def __str__(self) -> str:
        return f"{self.voyage}/{self.stem}"


class Finder:
    """A name's folders tell its voyage. Failing that, it is the `chosen` or one being imported."""

    def __init__(self, stored: Mapping[str, Iterable[str]], takes: list[Take], chosen: str | None) -> None:
        self._stems = {voyage: set(stems) for voyage, stems in stored.items()}
        self._streams = {take.voyage for take in takes if not isinstance(take.recording, Stills)}
        for take in takes:
            own = take.recording.files if isinstance(take.recording, Stills) else ()
            self._stems.setdefault(take.voyage, set()).update(own)
        if chosen and chosen not in self._stems:
            raise InputError(f"There is no voyage {chosen}. Give --voyage one of: {', '.join(self._stems)}.")
        self._likely = [chosen] if chosen else [take.voyage for take in takes] or list(self._stems)
        self._chosen = chosen
        self._loosely = defaultdict(list)
        for voyage, stems in self._stems.items():
            for stem in sorted(stems):
                self._loosely[_loose(stem)].append(FrameName(voyage, stem))
        self._numbered = self._streams | {
            voyage for voyage, stems in stored.items() if any(_numbers(voyage, stem) for stem in stems)
        }

    def find(self, sheet: Sheet) -> FrameName | None:
        """Spelling counts only if it must, since tools turn the spaces in a name into underscores."""
        for loosely in (False, True):
            for written in sheet.names:
                voyages, stem = self._voyages(written), stem_of(written)
                if loosely:
                    found = [name for name in self._loosely.get(_loose(stem), []) if name.voyage in voyages]
                else:
                    found = self._exactly(stem, voyages, written)
                if len(found) > 1:
                    raise InputError(
                        f"{sheet.place} could be {found[0]} or {found[1]}. Say which with --voyage."
                    )
                if found and (
                    found[0].stem in self._stems[found[0].voyage] or found[0].voyage in self._streams
                ):
                    return found[0]
        return None

    def _exactly(self, stem: str, voyages: list[str], written: str) -> list[FrameName]:
        if _numbers(owner := stem.rpartition("_")[0], stem) and owner in self._numbered:
            return [FrameName(owner, stem)]
        found = [FrameName(voyage, stem) for voyage in voyages if stem in self._stems[voyage]]
        if number := _CVAT_FRAME.fullmatch(stem):
            # Every video has a frame_000012, so the user or the export must say which is meant.
            meant = {*self._streams, self._chosen, *written.split("/")} & self._numbered
            found += [FrameName(voyage, voyage + number[1]) for voyage in voyages if voyage in meant]
        return found

    def _voyages(self, written: str) -> list[str]:
        folders = composed(written).replace("\\", "/").split("/")[:-1]
        in_voyage = len(folders) > 1 and folders[-1] == "frames"
        if folders and (named := folders[-1 - in_voyage]) in self._stems and (in_voyage or not self._chosen):
            return [named] if in_voyage or named in self._likely or len(folders) == 1 else self._likely
        if in_voyage and not self._chosen and len(self._likely) > 1:
            return []
        shared = {
            voyage: sum(
                len(folder) + (folder == voyage) for folder in folders if f"-{folder}-" in f"-{voyage}-"
            )
            for voyage in self._likely
        }
        most = max(shared.values(), default=0)
        return [voyage for voyage in self._likely if shared[voyage] == most]


def _loose(stem: str) -> str:
    """Without case and punctuation, but 1_12 is not 11_2."""
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(r"[\W_]+", " ", stem.lower()))


def _numbers(voyage: str, stem: str) -> bool:
    return stem.startswith(f"{voyage}_") and stem[len(voyage) + 1 :].isdigit()
