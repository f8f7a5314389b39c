"""Look once at every image, for the horizon that it shows and for its near copies."""

from pathlib import Path

import numpy as np

from seascaffold.checking.likeness import signature
from seascaffold.checking.survey import Lookout, find_twins, for_each_frame
from seascaffold.datasets.horizons import write_horizons
from seascaffold.datasets.images import read_image
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import FrameSources, read_inventory
from seascaffold.datasets.versioned import write_json
from seascaffold.geometry.horizon import Horizon
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    lookout = Lookout(params.horizon.from_image, params.horizon.field_of_view, params.horizon.image_band)

    def look(camera: FrameSources, name: str, hull: np.ndarray | None) -> tuple[Horizon | None, np.ndarray]:
        image = read_image(camera.images[name])
        return lookout.horizon(image, hull), signature(image)

    seen = for_each_frame(read_inventory(Path("data/inventory/frames.json")).frames, look, "survey")
    horizons = {name: horizon for name, (horizon, _) in seen.items() if horizon}
    signatures = {name: detail for name, (_, detail) in seen.items()}
    write_horizons(Path("data/survey/horizons.json"), horizons)
    twins = find_twins(read_index(Path("data/frames.json")), signatures)
    write_json(Path("data/survey/twins.json"), {"frames": twins})


if __name__ == "__main__":
    run(main)
