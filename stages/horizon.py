"""Find each frame's horizon, from its ready-made mask or from the IMU."""

from pathlib import Path

from seascaffold.datasets.horizon_reader import collect_horizons
from seascaffold.datasets.horizons import write_horizons
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import read_inventory
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    index = read_index(Path("data/frames.json"))
    horizons = collect_horizons(
        read_inventory(Path("data/inventory/horizon.json")).horizon,
        index,
        band=params.horizon.band,
        field_of_view=params.horizon.field_of_view,
        max_gap=params.horizon.max_gap,
    )
    write_horizons(Path("data/horizon.json"), horizons)
    print(
        f"{len(horizons)} frames have a horizon; {len(index) - len(horizons)} have no attitude, and so none."
    )


if __name__ == "__main__":
    run(main)
