"""The inspection page's folder: a viewer, an index of the frames, and a file for each frame.

The data files are scripts, since a page on disk may load those and no JSON.
"""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from seascaffold.datasets.classes import CLASS_NAMES, PALETTE
from seascaffold.datasets.images import size_of
from seascaffold.errors import InputError
from seascaffold.report.change import compare
from seascaffold.report.folders import is_free, is_written_by, make_ignored_folder
from seascaffold.report.frame import InspectedFrame
from seascaffold.report.layers import change_layer, data_address, picture_layers
from seascaffold.report.shapes import shape_layers
from seascaffold.report.signals import CHANGES, SIGNALS, SUSPICIONS, Values, worst_first
from seascaffold.report.suspicion import examine

VIEWER = Path(__file__).with_name("web")


class Row(NamedTuple):
    name: str
    split: str
    values: Values


class Page:
    """`against` names the revision that frames are compared with."""

    def __init__(self, folder: Path, against: str | None = None) -> None:
        self.folder, self.against = folder, against
        if not (is_free(folder) or is_written_by(folder, "inspect")):
            raise InputError(f"{folder} holds other files than an inspection page. Choose another --out.")
        make_ignored_folder(folder, "inspect")
        (folder / "frames").mkdir(exist_ok=True)
        for script in [folder / "index.js", *(folder / "frames").glob("*.js")]:
            script.unlink(missing_ok=True)
        for file in VIEWER.iterdir():
            shutil.copyfile(file, folder / file.name)

    def write_frame(self, number: int, frame: InspectedFrame, base: InspectedFrame | None = None) -> Row:
        sides = [_side(frame), *([_side(base)] if base else [])]
        values = sides[0]["values"]
        if base and base.jpeg == frame.jpeg:
            del sides[1]["image"]
        if frame.hull is not None and size_of(frame.hull) != frame.size:
            sides[0]["source"] = quote(Path(os.path.relpath(frame.source, self.folder)).as_posix())
        if self.against:
            change = compare(frame, base)
            values |= change.values
            if change.pixels is not None:
                sides[0]["layers"].append(change_layer(change.pixels))
        _write_script(
            self.folder / f"frames/{number}.js", "frameArrived", {"name": frame.name, "sides": sides}
        )
        return Row(frame.name, frame.split, values)

    def write_index(self, title: str, rows: Sequence[Row], notes: Sequence[str] = ()) -> Path:
        """After the frames, which are numbered as the `rows` are."""
        values = [row.values for row in rows]
        present = set().union(*values)
        orders = {"Most changed": CHANGES} if self.against else {}
        index = {
            "title": title,
            "against": self.against,
            "notes": notes,
            "classes": dict(zip(CLASS_NAMES, PALETTE.tolist(), strict=True)),
            "signals": {key: signal._asdict() for key, signal in SIGNALS.items() if key in present},
            "frames": rows,
            "orders": {
                name: worst_first(values, signals)
                for name, signals in (orders | {"Most suspect": SUSPICIONS}).items()
            },
        }
        _write_script(self.folder / "index.js", "start", index)
        return self.folder / "index.html"


def _side(frame: InspectedFrame) -> dict[str, Any]:
    values, marks = examine(frame)
    layers = [*picture_layers(frame), *shape_layers(frame, marks)]
    return {"size": frame.size, "image": data_address(frame.jpeg, "jpeg"), "layers": layers, "values": values}


def _write_script(path: Path, function: str, argument: Mapping[str, object]) -> None:
    path.write_bytes(f"{function}({json.dumps(argument, separators=(',', ':'))});\n".encode())
