"""Plan the windows that the detector trains on."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.index import read_index
from seascaffold.detection.crops import plan_crops, write_crops
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    _, labels = read_boxes(Path("data/blend.json"))
    index, horizons = read_index(Path("data/frames.json")), read_horizons(Path("data/horizon.json"))
    write_crops(Path("data/crops.json"), plan_crops(labels, index, horizons, params.crops))


if __name__ == "__main__":
    run(main)
