"""From the user's horizon masks and IMU logs to a horizon for each frame."""

from collections.abc import Mapping

from seascaffold.datasets.images import read_binary_mask
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import HorizonSources
from seascaffold.geometry.horizon import Horizon, horizon_from_mask
from seascaffold.progress import progress


def collect_horizons(
    cameras: list[HorizonSources],
    index: Mapping[str, FrameInfo],
    *,
    band: float,
    field_of_view: float,
    max_gap: float,
) -> dict[str, Horizon]:
    masks = {name: path for camera in cameras for name, path in camera.masks.items()}
    return {
        name: horizon_from_mask(read_binary_mask(path), field_of_view, band)
        for name, path in progress(masks.items(), "horizon")
    }
