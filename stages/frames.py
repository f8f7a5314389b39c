"""Check the images, and store them at the working size."""

from pathlib import Path

from seascaffold.datasets.frame_reader import convert_frames
from seascaffold.datasets.index import write_index
from seascaffold.datasets.inventory import read_inventory
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    sources = read_inventory(Path("data/inventory/frames.json")).frames
    index = convert_frames(sources, (params.frames.width, params.frames.height), Path("data/frames.h5"))
    write_index(Path("data/frames.json"), index)
    training = sum(info.split == "train" for info in index.values())
    print(f"{training} training and {len(index) - training} validation frames.")


if __name__ == "__main__":
    run(main)
