"""The folder that `seascaffold predict` writes."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from seascaffold.datasets.classes import PALETTE
from seascaffold.datasets.images import size_of, write_image
from seascaffold.datasets.recordings.recording import Shot
from seascaffold.deployment.overlay import draw_overlay
from seascaffold.deployment.prediction import Prediction
from seascaffold.errors import InputError
from seascaffold.report.folders import is_free, make_ignored_folder

FORMAT = 1


class Results:
    """NAME.png, overlays/NAME.jpg and a line of frames.jsonl for each frame, written as it comes."""

    def __init__(self, folder: Path, *, masks: bool, overlays: bool) -> None:
        # It may hold the frames themselves, or all that is left of a live run.
        if not is_free(folder):
            raise InputError(
                f"{folder} exists, and is not an empty folder. Remove it, or give another --out."
            )
        self._folder, self._masks, self._overlays = folder, masks, overlays

    def add(self, shot: Shot, prediction: Prediction) -> None:
        # Not sooner, so that a mistake in the options leaves nothing behind.
        if not (self._folder / "frames.jsonl").exists():
            make_ignored_folder(self._folder, "predict")
        if self._masks and prediction.classes is not None:
            _write_mask(self._folder / f"{shot.name}.png", prediction.classes)
        if self._overlays:
            write_image(self._folder / "overlays" / f"{shot.name}.jpg", draw_overlay(shot.image, prediction))
        record = {"format": FORMAT, "frame": shot.name, "time": shot.time, "size": size_of(shot.image)}
        with (self._folder / "frames.jsonl").open("a", encoding="utf-8") as lines:
            lines.write(json.dumps(record | prediction.record(), allow_nan=False) + "\n")


def _write_mask(path: Path, classes: np.ndarray) -> None:
    """With a palette, it holds the class numbers and shows their colours."""
    picture = Image.fromarray(classes)
    picture.putpalette(PALETTE.tobytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, bits=8, compress_level=1)
