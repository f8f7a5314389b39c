"""Turn the training frames' dense masks into labels. No other stage opens those masks."""

from pathlib import Path

from seascaffold.datasets.frames import Frames
from seascaffold.datasets.images import read_mask, resize_mask, size_of
from seascaffold.datasets.inventory import read_inventory
from seascaffold.errors import InputError
from seascaffold.progress import progress
from seascaffold.scaffolding.dense_labels import dense_labels
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    masks = read_inventory(Path("data/inventory/training_masks.json")).training_masks
    frames, names = Frames(Path("data/frames.h5")), LabelFile(Path("data/labels/partial.h5")).names
    if missing := [name for name in names if name not in masks]:
        raise InputError(
            f"{len(missing)} annotated training frames have no dense mask, such as {missing[0]}. "
            "Add their masks (docs/data.md), or set masks to []."
        )

    def labelled(name: str) -> tuple[str, Labels]:
        hull = frames.hull(name)
        return name, dense_labels(resize_mask(read_mask(masks[name]), size_of(hull)), hull)

    write_labels(Path("data/labels/dense.h5"), map(labelled, progress(names, "Dense labels")))


if __name__ == "__main__":
    run(main)
