"""A data set's labels, and the rules for adding to them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from seascaffold.datasets.annotation_reader import Entry
from seascaffold.datasets.labels import label_key
from seascaffold.importing.finder import FrameName
from seascaffold.importing.label_files import classes_of, read_boxed, read_entries, write_boxed, write_entries
from seascaffold.importing.labels import Labels
from seascaffold.importing.transaction import Transaction

BOXES = Path("boxes/imported.json")
_ANNOTATIONS = "annotations.json"
_SAME = 0.06  # pixels; tools round to a tenth or a hundredth


class LabelStore:
    """Frames with water edges are in their voyage's annotations.json, and the others in `BOXES`."""

    def __init__(self, folder: Path, voyages: Iterable[str]) -> None:
        self.frames = read_boxed(folder / BOXES)
        for voyage in voyages:
            self.frames |= read_entries(folder / voyage / _ANNOTATIONS, voyage)
        self._proposals: dict[FrameName, Labels] = {}
        self._changed_voyages: set[str] = set()
        self._boxes_changed = False

    def classes(self) -> list[str]:
        return classes_of(self.frames.values())

    def add(self, name: FrameName, new: Labels, *, replace: bool) -> str:
        """What became of the labels. Only with `replace` is anything that was drawn changed or removed."""
        old = self.frames.get(name)
        if new.scores is not None:
            self._proposals |= {} if old else {name: new}
            return "overruled" if old else "proposed"
        outcome = "added" if new.edges_drawn else "boxed"
        if old:
            new = combined(old, new)
            same_boxes = _same_boxes(old.entry, new.entry)
            if same_boxes and old.edges_drawn == new.edges_drawn and _same_edges(old.entry, new.entry):
                return "unchanged"
            if old.edges_drawn or not same_boxes:
                if not replace:
                    return "kept"
                outcome = "replaced"
        self.frames[name] = new
        self._changed_voyages |= {name.voyage} if new.edges_drawn else set()
        self._boxes_changed |= not (old or new).edges_drawn
        return outcome

    def save(self, change: Transaction, image_of: Callable[[FrameName], Path]) -> None:
        entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        for name, labels in sorted(self.frames.items()):
            if labels.edges_drawn and name.voyage in self._changed_voyages:
                entries[name.voyage][image_of(name).name] = labels.entry
        for voyage, frames in entries.items():
            write_entries(change.path(Path(voyage, _ANNOTATIONS)), frames)
        if self._boxes_changed:
            boxed = {name: labels for name, labels in self.frames.items() if not labels.edges_drawn}
            write_boxed(change.path(BOXES), boxed, image_of)
        if self._proposals:
            number = len(list(change.folder.glob("boxes/proposals-*.json"))) + 1
            while (change.folder / (file := Path(f"boxes/proposals-{number:03}.json"))).exists():
                number += 1
            write_boxed(change.path(file), self._proposals, image_of)


def combined(old: Labels, new: Labels) -> Labels:
    """The new labels, with the old ones of a kind that the new say nothing of."""
    if not new.edges_drawn:
        return Labels(
            Entry(water_edges=old.entry.water_edges, obstacles=new.entry.obstacles), old.edges_drawn
        )
    if not new.entry.obstacles and not (old.edges_drawn and new.boxes_drawn):
        return Labels(Entry(water_edges=new.entry.water_edges, obstacles=old.entry.obstacles), True)
    return new


def _same_boxes(first: Entry, second: Entry) -> bool:
    ours, theirs = (
        sorted((label_key(each.label), each.box) for each in entry.obstacles) for entry in (first, second)
    )
    return len(ours) == len(theirs) and all(
        a[0] == b[0] and np.allclose(a[1], b[1], 0, _SAME) for a, b in zip(ours, theirs, strict=True)
    )


def _same_edges(first: Entry, second: Entry) -> bool:
    ours, theirs = sorted(first.water_edges), sorted(second.water_edges)
    return list(map(len, ours)) == list(map(len, theirs)) and all(
        np.allclose(a, b, 0, _SAME) for a, b in zip(ours, theirs, strict=True)
    )
