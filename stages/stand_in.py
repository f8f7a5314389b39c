"""Have a detector label some training frames, for the paper's experiments with untrusted labels."""

from pathlib import Path

import numpy as np

from seascaffold.datasets.boxes import read_boxes, write_boxes
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.index import read_index
from seascaffold.detection.crops import plan_crops
from seascaffold.errors import InputError
from seascaffold.settings.params import Params
from stages.common import run
from stages.detector_training import trained_detector


def main(params: Params) -> None:
    inputs = [Path("data/boxes.json"), Path("data/frames.json"), Path("data/horizon.json")]
    classes, labels = read_boxes(inputs[0])
    index, horizons = read_index(inputs[1]), read_horizons(inputs[2])
    if not any(len(frame.boxes) for name, frame in labels.items() if index[name].split == "val"):
        raise InputError("The blends are scored on validation frames, and none has a box. Label some.")
    training = [name for name in labels if index[name].split == "train"]
    seed = params.stand_in.seed
    shuffled = np.random.default_rng(seed).permutation(training).tolist()
    new = set(shuffled[: round(params.stand_in.new_share * len(training))])
    known = {name: labels[name] for name in training if name not in new}

    crops = plan_crops(known, index, horizons, params.crops)
    with trained_detector(params, classes, known, index, crops, seed, "equal", inputs) as (model, _, _):
        found = model.detect_all({name: index[name].image for name in sorted(new)}, params.stand_in.threshold)
        write_boxes(Path("data/stand_in.json"), classes, labels | found)


if __name__ == "__main__":
    run(main)
