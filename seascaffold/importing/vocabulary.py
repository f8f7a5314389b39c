"""What the user's labels mean."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import yaml

from seascaffold.datasets.cvat_writer import REVIEWED, UNLABELLED, WATER_EDGE
from seascaffold.datasets.documents import parse_yaml
from seascaffold.datasets.labels import label_key
from seascaffold.errors import InputError
from seascaffold.importing.formats.sheets import Shape

FILE = "labels.yaml"
LAND, IGNORE = "land", "ignore"

_USUAL = {
    **dict.fromkeys(("wateredge", "waterline", "shoreline", "coastline"), WATER_EDGE),
    **dict.fromkeys(("reviewed", "empty", "openwater"), REVIEWED),
    UNLABELLED: UNLABELLED,
    "boat": "boat",
    "buoy": "buoy",
}
# A box around one of these is hardly an obstacle, so it must be mapped like any shape that is no box.
_SCENERY = {"water", "sea", "sky", "horizon", "land", "shore", "reflection", "wake", "hull", "ignore"}


class Vocabulary:
    """The data set's labels.yaml, with the `--label WORD=MEANING` of this import on top."""

    def __init__(self, folder: Path, rules: list[str], classes: Iterable[str]) -> None:
        stored = parse_yaml(folder / FILE, dict[str | int, str]) if (folder / FILE).is_file() else {}
        self._given = {}
        for word, equals, meaning in (rule.rpartition("=") for rule in rules):
            if not equals or not meaning.strip():
                raise InputError(f"--label {word}{equals}{meaning} needs the form WORD=MEANING: Boje=buoy.")
            self._given[word.strip()] = meaning.strip()
        given = set(map(_key, self._given))
        self._rules = {str(word): meaning for word, meaning in stored.items() if _key(word) not in given}
        self._rules |= self._given
        own = {_key(name): name for name in (*self._rules.values(), *classes)}
        special = {_key(meaning): meaning for meaning in (WATER_EDGE, LAND, IGNORE, REVIEWED)}
        own = {key: name for key, name in own.items() if key not in special}
        mapped = {_key(word): special.get(_key(meaning), meaning) for word, meaning in self._rules.items()}
        self._meanings = _USUAL | own | mapped

    def meaning(self, label: str) -> str:
        return self._meanings.get(_key(label), "")

    def learn(self, shapes: list[Shape]) -> list[str]:
        """A box's label becomes a class, and those that are new are returned. Other shapes' must be known."""
        new: dict[str, str] = {}
        for shape in shapes:
            key = _key(shape.label)
            if (
                shape.kind == "box"
                and key not in self._meanings
                and key not in _SCENERY
                and key
                and not key.isdigit()
            ):
                new.setdefault(key, shape.label.strip())
        self._meanings |= new
        unknown = Counter(
            (shape.label, shape.kind)
            for shape in shapes
            if not self.meaning(shape.label) and (shape.kind != "box" or shape.label.strip())
        )
        if unknown:
            raise InputError(
                "These labels are unmapped:\n"
                + "".join(
                    f"  {label!r} ({kind}, {count}x)\n" for (label, kind), count in sorted(unknown.items())
                )
                + f"Give --label 'WORD=MEANING' for each. The meaning is {WATER_EDGE} for a line along "
                f"the shore, {LAND} for a polygon that ends at the water, {IGNORE}, or an obstacle's class."
            )
        return list(new.values())

    def text(self) -> str | None:
        """For labels.yaml, if this import adds to it."""
        return yaml.safe_dump(self._rules, allow_unicode=True) if self._given else None


def _key(label: str | int) -> str:
    """ "Water Edge" is water_edge."""
    return label_key(label).translate(dict.fromkeys(map(ord, " _-")))
