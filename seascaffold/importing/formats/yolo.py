"""YOLO's text files, one for each image, with the names of their classes beside or above them."""

import re
from pathlib import Path

from pydantic import BaseModel

from seascaffold.datasets.documents import load_document, read_text, validated
from seascaffold.datasets.layouts.pictures import visible_entries
from seascaffold.errors import InputError
from seascaffold.importing.formats.sheets import Shape, Sheet, ellipse_box, points_of

_NAME_LISTS = ("classes.txt", "obj.names", "classes.names", "labels.txt", "_darknet.labels")
_ROW = re.compile(r"\s*(\d+(\.0*)?([ \t]+[-+.,\deE]+){4,}\s*(\n|$)|$)")
_OVERHANG = 1.5


class _Description(BaseModel):
    names: list[str | int] | dict[int, str | int]


def is_yolo(file: Path) -> bool:
    """Whether it is empty or starts with a class and four or more numbers."""
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        return bool(_ROW.match(text.read(100_000)))


def class_names(folder: Path) -> dict[int, str]:
    """From the nearest list of names, up to two folders above. Without one, classes go by their numbers."""
    for place in [folder.absolute(), *folder.absolute().parents][:3]:
        for file in filter(Path.is_file, visible_entries(place)):
            if file.name.lower() in _NAME_LISTS and not is_yolo(file):
                return dict(enumerate(filter(None, map(str.strip, read_text(file).splitlines()))))
            if file.suffix.lower() in (".yaml", ".yml") and (names := names_in(file)):
                return names
    return {}


def names_in(description: Path) -> dict[int, str]:
    text = read_text(description)
    if not re.search(r"^names\s*:", text, re.MULTILINE):
        return {}
    if re.search(r"^kpt_shape\s*:", text, re.MULTILINE):
        raise InputError(f"{description} is for poses, whose rows look like polygons. Export boxes alone.")
    names = validated(description, load_document(description, text), _Description).names
    return {
        number: str(name) for number, name in (enumerate(names) if isinstance(names, list) else names.items())
    }


def read_yolo(file: Path, own_name: str, names: dict[int, str]) -> Sheet:
    rows = enumerate(read_text(file).replace(",", ".").splitlines(), 1)
    shapes = [_shape(row.split(), names, f"{file}, line {line}") for line, row in rows if row.strip()]
    proposed = any(shape.score is not None for shape in shapes)
    return Sheet(file, [own_name], shapes, relative=True, proposed=proposed)


def _shape(words: list[str], names: dict[int, str], place: str) -> Shape:
    """A box's middle and size, or the corners of a polygon or turned box, and then perhaps a score."""
    number, *values = map(float, words)
    score = values.pop() if len(values) % 2 else None
    if len(values) < 4 or max(map(abs, values)) > _OVERHANG or not 0 <= (score or 0) <= 1:
        raise InputError(f"{place} is not a class and then fractions of the image. Export it as YOLO again.")
    if names and number not in names:
        raise InputError(f"{place}: class {number:g} has no name. Add it to data.yaml or classes.txt.")
    label, points = names.get(int(number), f"{number:g}"), points_of(values)
    if len(points) == 2:
        return Shape("box", label, ellipse_box(points[0], points[1] / 2), score)
    return Shape("box", label, points, score, outline=points)
