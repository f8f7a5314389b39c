"""Complete the partial labels from the stored features (eqs. 4 to 7). No network runs."""

from pathlib import Path

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.images import size_of
from seascaffold.progress import progress
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.features import FeatureFile
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.pseudo_labels import pseudo_labels
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params, student: str) -> None:
    store, partials = (
        FeatureFile(Path(f"data/features/{student}.h5")),
        LabelFile(Path("data/labels/partial.h5")),
    )
    annotations = read_annotations(Path("data/annotations.json"))

    def complete(name: str) -> tuple[str, Labels]:
        features, partial = store[name], partials[name]
        boxes = pixel_boxes(annotations[name].resized(size_of(partial.allowed[0])).boxes)
        return name, pseudo_labels(features.levels, features.prediction, partial, boxes, params.pseudo_labels)

    write_labels(Path(f"data/labels/{student}.h5"), map(complete, progress(store.names, "Pseudo labels")))


if __name__ == "__main__":
    run(main)
