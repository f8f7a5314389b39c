"""Adding exports' sheets to the frames that they are about."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from seascaffold.datasets.picture_files import read_size
from seascaffold.errors import InputError
from seascaffold.importing.finder import Finder, FrameName
from seascaffold.importing.formats.sheets import Export, Sheet
from seascaffold.importing.label_store import LabelStore, combined
from seascaffold.importing.labels import Labels, draws_boxes, draws_edges, is_reviewed, labels_of
from seascaffold.importing.options import Options
from seascaffold.importing.vocabulary import Vocabulary

_OUTCOMES = {
    "added": "Labelled {}.",
    "boxed": "Gave {} boxes for the detector alone: no edge was drawn. If none is in view: --no-shore.",
    "replaced": "Replaced the labels of {}.",
    "unchanged": "Found the same labels on {} already.",
    "kept": "Kept the labels of {}, which differ from these. To take the new ones: --replace.",
    "proposed": "Gave {} a detector's proposals.",
    "overruled": "Kept a person's labels over a detector's on {}.",
}


@dataclass(frozen=True)
class Placed:
    name: FrameName
    sheet: Sheet
    edges_drawn: bool
    boxes_drawn: bool


def place_sheets(
    exports: list[Export], finder: Finder, vocabulary: Vocabulary, options: Options, report: list[str]
) -> list[Placed]:
    """The reviewed sheets whose frames exist."""
    shapes = [shape for export in exports for sheet in export.sheets for shape in sheet.shapes]
    if new := vocabulary.learn(shapes):
        report.append(
            f"New classes: {', '.join(new)}. --label WORD=MEANING maps one to another, or to ignore."
        )
    placed = []
    for export in exports:
        sheets = [sheet for sheet in export.sheets if options.keep_empty or is_reviewed(sheet, vocabulary)]
        names = list(map(finder.find, sheets))
        edges_drawn = options.no_shore or draws_edges(sheets, vocabulary)
        boxes_drawn = draws_boxes(export, vocabulary)
        found = zip(names, sheets, strict=True)
        placed += [Placed(name, sheet, edges_drawn, boxes_drawn) for name, sheet in found if name]
        report += export.notes
        if options.replace and not (edges_drawn and boxes_drawn):
            kind = "box" if edges_drawn else "edge"
            report.append(f"{export.source} has no {kind} at all, so it removes none.")
        if empty := len(export.sheets) - len(sheets):
            report.append(
                f"{export.source}: left {_frames(empty)} unreviewed, for want of a shape or a tag. "
                "If all are open water, give --keep-empty."
            )
        if strays := [sheet for name, sheet in zip(names, sheets, strict=True) if name is None]:
            problem = (
                f"{strays[0].file}: there is no frame {strays[0].names[0]!r} ({len(strays)} missing). "
                "Give their images, video or bag in the same command."
            )
            if not any(names):
                raise InputError(problem)
            report.append(problem)
    return placed


def add_labels(
    placed: list[Placed],
    store: LabelStore,
    vocabulary: Vocabulary,
    image_of: Callable[[FrameName], Path],
    *,
    replace: bool,
) -> Iterator[str]:
    """Yields lines for the report. Edges from one export and boxes from another make one annotation."""
    drawn: dict[FrameName, tuple[Labels, Sheet]] = {}
    proposed = {}
    for each in placed:
        size = read_size(image_of(each.name))
        labels = labels_of(
            each.sheet, size, vocabulary, edges_drawn=each.edges_drawn, boxes_drawn=each.boxes_drawn
        )
        if labels.scores is not None:
            proposed[each.name] = labels
            continue
        other, rival = drawn.get(each.name, (labels, each.sheet))
        if other != labels:
            lines, boxes = (other, labels) if other.edges_drawn else (labels, other)
            if lines.edges_drawn == boxes.edges_drawn or lines.entry.obstacles:
                raise InputError(f"{rival.place} and {each.sheet.place} both label {each.name}. Import one.")
            labels = combined(lines, boxes)
        drawn[each.name] = labels, each.sheet
    additions = [*((name, labels) for name, (labels, _) in drawn.items()), *proposed.items()]
    outcomes = Counter(store.add(name, labels, replace=replace) for name, labels in additions)
    yield from (words.format(_frames(outcomes[key])) for key, words in _OUTCOMES.items() if outcomes[key])


def _frames(count: int) -> str:
    return f"{count} frame{'s' * (count != 1)}"
