"""One frame's cached labels as a picture."""

from difflib import get_close_matches
from pathlib import Path

import numpy as np

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.horizons import read_horizons
from seascaffold.errors import InputError
from seascaffold.networks.inference import segment
from seascaffold.networks.segmenter import Segmenter
from seascaffold.report.pictures import contact_sheet, draw_annotation, draw_certainty
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.settings.params import read_params


def show_frame(root: Path, name: str) -> np.ndarray:
    """Whatever exists so far of the annotation, the partial and pseudo labels, and the prediction."""
    frames = Frames(root / "data/frames.h5")
    if name not in frames.names:
        similar = get_close_matches(name, frames.names, cutoff=0)
        raise InputError(f"There is no frame {name!r}. Frames are named like {', '.join(similar)}.")
    image = frames[name].image
    horizon = read_horizons(root / "data/horizon.json").get(name)
    annotation = read_annotations(root / "data/annotations.json").get(name)
    pictures = {"Annotation": draw_annotation(image, annotation, horizon)}

    params = read_params(root / "params.yaml")
    titles = {"partial": "Partial labels"} | {stem: f"Pseudo labels, {stem}" for stem in params.rounds}
    for stem, title in titles.items():
        path = root / f"data/labels/{stem}.h5"
        if path.exists() and name in (labels := LabelFile(path)).names:
            pictures[title] = draw_certainty(image, labels[name].certainty)
    if (root / "models/segmenter").exists():
        classes = segment(Segmenter.load(root / "models/segmenter"), image, horizon, params.predict)
        pictures["Prediction"] = draw_certainty(image, np.eye(3)[:, classes])
    return contact_sheet(pictures)
