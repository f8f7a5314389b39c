"""Complete the partial labels from the stored features (eqs. 4 to 7). No network runs."""

from functools import partial
from pathlib import Path

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.images import size_of
from seascaffold.datasets.threads import in_threads
from seascaffold.progress import progress
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.features import FeatureFile
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.pseudo_labels import pseudo_labels
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params, student: str) -> None:
    store = FeatureFile(Path(f"data/features/{student}.h5"))
    partials = LabelFile(Path(f"data/labels/{params.supervision.rounds}.h5"))
    frames, annotations = Frames(Path("data/frames.h5")), read_annotations(Path("data/annotations.json"))

    def complete(name: str) -> tuple[str, Labels]:
        image = frames[name].image
        boxes = pixel_boxes(annotations[name].resized(size_of(image)).boxes)
        return name, pseudo_labels(image, store[name], partials[name], boxes, params.pseudo_labels)

    jobs = (partial(complete, name) for name in progress(store.names, "Pseudo labels"))
    write_labels(Path(f"data/labels/{student}.h5"), in_threads(jobs))


if __name__ == "__main__":
    run(main)
