"""Finding a table's header, and the wanted columns in it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from seascaffold.errors import InputError

MAX_TITLE_LINES = 100
_LONGEST_NAME = 100
_DELIMITERS = (",", ";", "\t", "|", " ")

Places = dict[str, tuple[int, float | None]]
"""The position and the unit of each heading that was found."""
Demand = tuple[Callable[[Set[str]], bool], str]
"""Whether a line with these of the headings is the header, and the same in words."""


@dataclass(frozen=True)
class Heading:
    """A wanted column: its name, then patterns for its other names, and the factor of each unit after one."""

    names: tuple[str, ...]
    units: Mapping[str, float] = field(default_factory=dict)
    required: bool = True


def find_header(
    path: Path, text: io.StringIO, headings: Collection[Heading], demand: Demand | None
) -> tuple[list[str], list[str], str]:
    """The lines above the header, its cells and its delimiter. `text` is left at the first row."""
    required = [heading.names[0] for heading in headings if heading.required]
    is_header, wanted = demand or (lambda found: found >= set(required), ",".join(required))
    title: list[str] = []
    while len(title) <= MAX_TITLE_LINES and (line := text.readline()):
        # Split at spaces, "roll (rad)" would lose its unit, and a sentence could pass for a header.
        bare = re.sub(r"^(#|//|%) +", "", line)
        heads_numbers = re.match(r" *\d", _peek(text)) and len(_peek(text).split()) == len(bare.split())
        plain = (bare == line or heads_numbers) and not re.search(r"[,;\t|]|\s[(\[]", line)
        for delimiter in _DELIMITERS if plain else _DELIMITERS[:-1]:
            cells = _split(bare if delimiter == " " else line, delimiter)
            squashed = list(map(squash, cells))
            if is_header({heading.names[0] for heading in headings if _candidates(squashed, heading)}):
                return title, cells, delimiter
        title.append(line)
    raise InputError(
        f"{path} has no header with the columns {wanted}. Start it with that line (see docs/data.md)."
    )


def match_header(
    path: Path, text: io.StringIO, header: list[str], delimiter: str, headings: Collection[Heading]
) -> tuple[Places, int]:
    """The columns, and the header's lines: two if a row of units follows, which is then read from `text`."""
    found, below = _match(path, header, headings), _split(_peek(text), delimiter)
    if not re.search(r"\d", re.sub(r"s\W*[12]", "", "".join(below))):
        joined = _match(path, [name + unit for name, unit in zip(header, below, strict=False)], headings)
        if any(unit for _, unit in joined.values()) or ("-" in below and joined == found):
            text.readline()
            return found | joined, 2
    return found, 1


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])


def _peek(text: io.StringIO) -> str:
    start, line = text.tell(), text.readline()
    text.seek(start)
    return line


def _match(path: Path, header: list[str], headings: Collection[Heading]) -> Places:
    found = {}
    for heading in headings:
        candidates = _candidates(list(map(squash, header)), heading)
        if len(candidates) > 1:
            raise InputError(f"{path} has more than one column for {heading.names[0]}. Remove or rename one.")
        if candidates:
            found[heading.names[0]] = candidates[0]
    return found


def _candidates(squashed: list[str], heading: Heading) -> list[tuple[int, float | None]]:
    """Position and unit of each column with the first of the names that occurs."""
    for name in heading.names:
        spelling = re.compile(f"(?:{name})({'|'.join(heading.units)})?")
        matches = {place: spelling.fullmatch(cell[:_LONGEST_NAME]) for place, cell in enumerate(squashed)}
        if found := [(place, heading.units.get(match[1])) for place, match in matches.items() if match]:
            return found
    return []


def squash(words: str) -> str:
    """The same for any case and punctuation: "Roll [rad]" is "rollrad"."""
    return re.sub(r"[\W_]", "", words.lower().replace("µ", "u").replace("°", "deg"))
