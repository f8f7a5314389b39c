"""Find each frame's horizon, from its ready-made mask, from the IMU or from the image."""

from pathlib import Path

from seascaffold.datasets.horizon_reader import collect_horizons
from seascaffold.datasets.horizons import read_horizons, write_horizons
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import read_inventory
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    index = read_index(Path("data/frames.json"))
    measured = collect_horizons(
        read_inventory(Path("data/inventory/horizon.json")).horizon,
        index,
        band=params.horizon.band,
        field_of_view=params.horizon.field_of_view,
        max_gap=params.horizon.max_gap,
    )
    unmeasured = [name for name in index if name not in measured]
    seen = (
        read_horizons(Path("data/survey/horizons.json")) if unmeasured and params.horizon.from_image else {}
    )
    estimated = {name: seen[name] for name in unmeasured if name in seen}
    write_horizons(Path("data/horizon.json"), measured | estimated)
    print(
        f"{len(measured)} frames have a measured horizon, and {len(unmeasured)} have no attitude. "
        f"Of those, {len(estimated)} have a horizon estimated from the image."
    )


if __name__ == "__main__":
    run(main)
