"""Delimited text as loggers and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path

from seascaffold.datasets.documents import read_text
from seascaffold.datasets.headers import Demand, Heading, find_header, match_header
from seascaffold.errors import InputError

_SAMPLE = 10_000  # cells
_NO_THOUSANDS = re.compile(r"[+-]?(0,\d+|\d+,(\d\d?|\d{4,}))")


@dataclass(frozen=True)
class Column:
    """`cells` are stripped text, and `lines` their places in the file. `unit` is None if none is named.

    With `decimal_comma`, the table shows that "1,250" is one and a quarter.
    """

    path: Path
    name: str
    unit: float | None
    decimal_comma: bool
    cells: list[str]
    lines: list[int]

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {self.name} {self.cells[row]!r} {problem}")

    def select(self, rows: Sequence[int]) -> Column:
        return replace(self, cells=[self.cells[row] for row in rows], lines=[self.lines[row] for row in rows])


@dataclass(frozen=True)
class Table:
    """`title` is the text above the header. `columns` go by their preferred names."""

    title: str
    columns: dict[str, Column]


def read_table(path: Path, headings: Collection[Heading], demand: Demand | None = None) -> Table:
    """The wanted columns, without empty rows, `#` comments and repeats of the header."""
    text = io.StringIO(read_text(path, otherwise="cp1252"))  # as Excel on Windows saves "°" and "µ"
    title, header, delimiter = find_header(path, text, headings, demand)
    found, header_lines = match_header(path, text, header, delimiter, headings)
    above = len(title) + header_lines
    lines: list[int] = []
    cells: list[str] = []
    width = len(header)
    rows = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    places = [place for place, _ in found.values()]
    pick = itemgetter(*places, 0)  # with one more, so that it gives a tuple even for one column
    try:
        for row in rows:
            if row == header or not "".join(row).strip() or _is_comment(row):
                continue
            lines.append(above + rows.line_num)
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"{path}, line {lines[-1]} has more cells than the header. "
                        "Write decimals with a point, and quote text that holds the separator."
                    )
                row += [""] * width
            cells += pick(row)
    except csv.Error as error:
        raise InputError(f"{path}, line {above + rows.line_num}: {error}. Check its quotes.") from None
    comma = delimiter == ";" or any(map(_NO_THOUSANDS.fullmatch, cells[:_SAMPLE]))
    columns = {
        name: Column(path, name, unit, comma, list(map(str.strip, cells[at :: len(places) + 1])), lines)
        for at, (name, (_, unit)) in enumerate(found.items())
    }
    return Table("".join(title), columns)


def _is_comment(row: list[str]) -> bool:
    # A frame may be called "#12.jpg".
    return row[0].startswith("#") and (row[0][1:2] in ("", " ", "#") or len(row) == 1)
