"""Delimited text as loggers and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from seascaffold.datasets.documents import read_text
from seascaffold.errors import InputError

MAX_TITLE_LINES = 100
_DELIMITERS = (",", ";", "\t", "|", " ")


@dataclass(frozen=True)
class Heading:
    """A wanted column: its names, the preferred one first, and the factor of each unit that may follow."""

    names: tuple[str, ...]
    units: Mapping[str, float] = field(default_factory=dict)
    required: bool = True


@dataclass(frozen=True)
class Column:
    """`cells` are stripped text, and `lines` their places in the file. `unit` is None if none is named."""

    path: Path
    name: str
    unit: float | None
    delimiter: str
    cells: list[str]
    lines: list[int]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {self.name} {self.cells[row]!r} {problem}")

    def select(self, rows: Sequence[int]) -> "Column":
        return replace(self, cells=[self.cells[row] for row in rows], lines=[self.lines[row] for row in rows])


@dataclass(frozen=True)
class Table:
    """`title` is the text above the header. `columns` go by their preferred names."""

    title: str
    columns: dict[str, Column]


def read_table(path: Path, headings: Collection[Heading]) -> Table:
    """The wanted columns, without empty rows, `#` comments and repeats of the header."""
    text = io.StringIO(read_text(path))
    title, header, delimiter = _find_header(path, text, headings)
    lines: list[int] = []
    places = {
        position: Column(path, name, unit, delimiter, [], lines)
        for name, (position, unit) in _match(path, header, headings).items()
    }
    rows = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            if row == header or not "".join(row).strip() or _is_comment(row):
                continue
            lines.append(len(title) + 1 + rows.line_num)
            if "".join(row[len(header) :]).strip():
                raise InputError(
                    f"{path}, line {lines[-1]} has more cells than the header. "
                    "Write decimals with a point, and quote text that holds the separator."
                )
            for position, column in places.items():
                column.cells.append(row[position].strip() if position < len(row) else "")
    except csv.Error as error:
        raise InputError(
            f"{path}, line {len(title) + 1 + rows.line_num}: {error}. Check its quotes."
        ) from None
    return Table("".join(title), {column.name: column for column in places.values()})


def _is_comment(row: list[str]) -> bool:
    # A frame may be called "#12.jpg".
    return row[0].startswith("#") and (row[0][1:2] in ("", " ", "#") or len(row) == 1)


def _find_header(
    path: Path, text: Iterable[str], headings: Collection[Heading]
) -> tuple[list[str], list[str], str]:
    """The lines above the header, its cells and its delimiter. `text` is left at the first row."""
    required = [heading for heading in headings if heading.required]
    title: list[str] = []
    for line in islice(text, MAX_TITLE_LINES + 1):
        # Split at spaces, "roll (rad)" would lose its unit, and a sentence could pass for a header.
        plain = not line.startswith(("# ", "//")) and not re.search(r"[,;\t|]|\s[(\[]", line)
        for delimiter in _DELIMITERS if plain else _DELIMITERS[:-1]:
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            if all(_candidates(cells, heading) for heading in required):
                return title, cells, delimiter
        title.append(line)
    names = ",".join(heading.names[0] for heading in required)
    raise InputError(
        f"{path} has no header with the columns {names}. Start it with that line (see docs/data.md)."
    )


def _match(
    path: Path, header: list[str], headings: Collection[Heading]
) -> dict[str, tuple[int, float | None]]:
    found = {}
    for heading in headings:
        candidates = _candidates(header, heading)
        if len(candidates) > 1:
            raise InputError(f"{path} has more than one column for {heading.names[0]}. Remove or rename one.")
        if candidates:
            found[heading.names[0]] = candidates[0]
    return found


def _candidates(header: list[str], heading: Heading) -> list[tuple[int, float | None]]:
    """Position and unit of each column with the first of the names that occurs. "Roll [rad]" is "rollrad"."""
    squashed = [re.sub(r"[\W_]", "", cell.lower().replace("µ", "u").replace("°", "deg")) for cell in header]
    for name in heading.names:
        spellings = {name: None} | {name + unit: factor for unit, factor in heading.units.items()}
        if found := [(place, spellings[cell]) for place, cell in enumerate(squashed) if cell in spellings]:
            return found
    return []
