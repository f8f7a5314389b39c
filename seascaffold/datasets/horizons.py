"""The stored horizon of each frame that has one."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.geometry.horizon import Horizon

_DECIMALS = 5  # of the frame's height: a hundredth of a pixel in 2160 rows


def write_horizons(path: Path, horizons: Mapping[str, Horizon]) -> None:
    frames = {
        name: {
            "heights": horizon.heights.round(_DECIMALS),
            "band": horizon.band.round(_DECIMALS),
            "estimated": horizon.estimated,
        }
        for name, horizon in horizons.items()
    }
    write_json(path, {"frames": frames})


def read_horizons(path: Path) -> dict[str, Horizon]:
    frames = read_json(path, heights=np.array, band=np.array)["frames"]
    return {name: Horizon(**entry) for name, entry in frames.items()}
