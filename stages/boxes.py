"""Check the boxes that have classes, and choose one source of them for each frame."""

from pathlib import Path

from seascaffold.datasets.box_reader import collect_boxes
from seascaffold.datasets.boxes import write_boxes
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import read_inventory
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    index = read_index(Path("data/frames.json"))
    sources = read_inventory(Path("data/inventory/boxes.json")).boxes
    frames = collect_boxes(sources, index, params.boxes.classes, params.boxes.background)
    write_boxes(Path("data/boxes.json"), params.boxes.classes, frames)
    proposed = sum(frame.scores is not None for frame in frames.values())
    checked = sum(frame.checked for frame in frames.values())
    print(f"{len(frames)} of {len(index)} frames are labelled: {proposed} by a detector, {checked} checked.")


if __name__ == "__main__":
    run(main)
