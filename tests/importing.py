"""Running `seascaffold import`, and writing what it reads."""

import json
from pathlib import Path
from xml.sax.saxutils import quoteattr

import cv2
import numpy as np
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.datasets.images import write_image


def run_import(*arguments, out="set"):
    done = CliRunner().invoke(app, ["import", *map(str, arguments), "--out", out], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def scene(seed, size=(200, 100)):
    """Blobs that are unlike those of any other seed."""
    blobs = np.random.default_rng(seed).integers(0, 256, (24, 32, 3), np.uint8)
    return cv2.resize(blobs, size, interpolation=cv2.INTER_CUBIC)


def write_scenes(folder, names, size=(200, 100)):
    for name in names:
        write_image(Path(folder, name), scene(list(f"{folder}/{name}".encode()), size))
    return Path(folder)


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return Path(path)


def box(label, x0, y0, x1, y1, more=""):
    return f'<box label={quoteattr(label)} xtl="{x0}" ytl="{y0}" xbr="{x1}" ybr="{y1}" {more}/>'


def polyline(label, points, more="", kind="polyline"):
    return f'<{kind} label={quoteattr(label)} points="{";".join(f"{x},{y}" for x, y in points)}" {more}/>'


def write_cvat(path, images, size=(200, 100), labels=()):
    """`images` has the shapes of each name."""
    sides = f'width="{size[0]}" height="{size[1]}"'
    parts = (f"<image name={quoteattr(name)} {sides}>{shapes}</image>" for name, shapes in images.items())
    meta = "".join(f"<label><name>{label}</name></label>" for label in labels)
    return write(path, f"<annotations><meta>{meta}</meta>{''.join(parts)}</annotations>")


def entries(voyage):
    return json.loads(Path("set", voyage, "annotations.json").read_text(encoding="utf-8"))


def contents(folder="set"):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}
