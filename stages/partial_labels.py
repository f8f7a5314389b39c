"""Label the pixels of each training frame that its annotation and horizon settle (eqs. 1 and 2)."""

from functools import partial
from pathlib import Path

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.images import size_of
from seascaffold.datasets.index import read_index
from seascaffold.datasets.threads import in_threads
from seascaffold.errors import InputError
from seascaffold.progress import progress
from seascaffold.scaffolding.constraints import find_regions
from seascaffold.scaffolding.labels import Labels, write_labels
from seascaffold.scaffolding.partial_labels import partial_labels
from seascaffold.settings.params import Params
from stages.common import run, write_metrics


def main(params: Params) -> None:
    index, frames = read_index(Path("data/frames.json")), Frames(Path("data/frames.h5"))
    annotations = read_annotations(Path("data/annotations.json"))
    horizons = read_horizons(Path("data/horizon.json"))
    names = [name for name in annotations if index[name].split == "train"]
    if not names:
        raise InputError("No training frame has an annotation. Add some: see docs/data.md.")
    conflicts = {}

    def label(name: str) -> tuple[str, Labels]:
        hull = frames.hull(name)
        regions = find_regions(annotations[name], horizons.get(name), size_of(hull))
        conflicts[name] = int((regions.conflicts & ~hull).sum())
        return name, partial_labels(regions, annotations[name], hull, params.partial_labels)

    jobs = (partial(label, name) for name in progress(names, "Partial labels"))
    write_labels(Path("data/labels/partial.h5"), in_threads(jobs))
    write_metrics("partial_labels", {"frames": len(names), "conflict_pixels": sum(conflicts.values())})
    if worst := sorted(filter(conflicts.get, names), key=lambda name: -conflicts[name])[:5]:
        print(f"Water edges lie above the horizon, most in {', '.join(worst)}. Check the IMU there.")


if __name__ == "__main__":
    run(main)
