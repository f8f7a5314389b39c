"""Check the water edges and boxes, and store them in one convention."""

from pathlib import Path

from seascaffold.datasets.annotation import write_annotations
from seascaffold.datasets.annotation_reader import collect_annotations
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import read_inventory
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    index = read_index(Path("data/frames.json"))
    sources = read_inventory(Path("data/inventory/annotations.json")).annotations
    annotations = collect_annotations(sources, index)
    write_annotations(Path("data/annotations.json"), annotations)
    print(f"{len(annotations)} of {len(index)} frames are reviewed. The segmenter trains on no other.")


if __name__ == "__main__":
    run(main)
