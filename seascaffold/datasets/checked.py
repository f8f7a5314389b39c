"""checked.txt: the frames whose labels a user vouches for."""

from collections.abc import Container
from pathlib import Path

from seascaffold.datasets.documents import read_text
from seascaffold.datasets.layouts.names import FrameNames
from seascaffold.errors import InputError

_PADDING = " \t\xa0,;\"'"  # as a spreadsheet saves one column


def checked_lines(path: Path) -> dict[int, str]:
    """The names as they are written, under their line numbers."""
    lines = enumerate((line.strip(_PADDING) for line in read_text(path).splitlines()), 1)
    return {number: line for number, line in lines if line and not line.startswith("#")}


def read_checked(path: Path, names: FrameNames, labelled: Container[str]) -> set[str]:
    checked = set()
    for number, written in checked_lines(path).items():
        place = f"{path}, line {number}"
        name = names.find(written, place)
        if name not in labelled:
            raise InputError(f"{place}: {name} has no labels to check. Label it, or remove the line.")
        checked.add(name)
    return checked
