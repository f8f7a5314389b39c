"""Finding the frame that a written name or path means."""

from collections import defaultdict
from collections.abc import Iterable

from seascaffold.datasets.layouts.pictures import composed, stem_of
from seascaffold.errors import InputError


class FrameNames:
    """Folders count only as far as they tell frames apart, since a path may come from another computer."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._folders = {folder for name in self._names for folder in name.split("/")[:-1]}
        self._by_stem = defaultdict(list)
        for name in sorted(self._names):
            self._by_stem[name.rpartition("/")[2]].append(name)

    def find(self, written: str, place: object) -> str:
        folders, stem = composed(written.strip()).replace("\\", "/").split("/")[:-1], stem_of(written)
        in_voyage = len(folders) > 1 and folders[-1].lower() == "frames"
        for path in (folders, folders[:-1]) if in_voyage else (folders,):
            for start in range(len(path)):
                if (name := "/".join([*path[start:], stem])) in self._names:
                    return name
        candidates = self._by_stem.get(stem, [])
        names_a_folder = self._folders and (in_voyage or not self._folders.isdisjoint(folders))
        if not candidates or names_a_folder:
            raise InputError(f"{place}: there is no frame {written!r}. Correct the name, or remove it.")
        if stem in self._names:
            return stem
        if len(candidates) > 1:
            raise InputError(
                f"{place}: {written!r} could be {candidates[0]} or {candidates[1]}. Put its folder before it."
            )
        return candidates[0]
