"""Boxes that hang above the horizon, where nothing floats."""

from collections.abc import Iterator, Mapping

import numpy as np

from seascaffold.checking.columns import GROSS, SLOPPY, horizon_rows, unit
from seascaffold.checking.findings import Finding, Kind, stop_if_common
from seascaffold.datasets.index import FrameInfo
from seascaffold.geometry.camera import Size
from seascaffold.geometry.horizon import Horizon


def check_sky(
    index: Mapping[str, FrameInfo], boxes: Mapping[str, np.ndarray], horizons: Mapping[str, Horizon]
) -> list[Finding]:
    judged = [name for name in boxes if len(boxes[name]) and name in horizons]
    found = [
        each for name in judged for each in _hanging(name, boxes[name], horizons[name], index[name].size)
    ]
    return stop_if_common(found, judged)


def _hanging(name: str, boxes: np.ndarray, horizon: Horizon, size: Size) -> Iterator[Finding]:
    scaled = boxes / unit(size)
    rows, band = horizon_rows(horizon, size, scaled[:, [0, 2]])
    heights = rows.min(axis=1) - scaled[:, 3]
    for box, height, excess in zip(boxes.tolist(), heights, heights - band.max(axis=1), strict=True):
        # A box that the frame's lower border cuts off does not show its foot.
        if excess > SLOPPY and box[3] < size[1]:
            detail = (
                f"the box at ({box[0]:.0f}, {box[1]:.0f}) ends {height * unit(size):.0f} px above the horizon"
            )
            # An estimate that took a pier for the horizon would blame every boat beyond it.
            stops = bool(excess > GROSS) and not horizon.estimated
            yield Finding(Kind.box_in_sky, name, detail, excess, stops, box=tuple(box))
