"""Horizons that contradict the water edges or the image.

Water never lies above the horizon, so that is a fault for certain. But an edge below the horizon may be a
near shore, and a line in the image a pier, so these stop training only where most open water agrees.
"""

import numpy as np

from seascaffold.checking.columns import GROSS, SLOPPY, WIDTH, X, edge_rows, horizon_rows, unit
from seascaffold.checking.findings import Finding, Kind, stop_if_common
from seascaffold.checking.scene import Scene

_TOUCHING = 5  # an edge this near the horizon is as far as water goes
_OFF_IMAGE = SLOPPY + 3  # the line in the image has an error of its own
_OPEN_WATER = 0.25  # of the width without an edge
_SHARE_OFF_IMAGE = 0.4  # of the frames with open water, to stop training
_STRIDE = 8  # columns over which an edge's slope is taken
_ASKEW = 2.5  # degrees


def check_horizons(scene: Scene) -> list[Finding]:
    edges = {name: edge_rows(scene.annotations.get(name)) for name in scene.horizons}
    found = [finding for name, edge in edges.items() if (finding := _judge(scene, name, edge))]
    above, off_image, off_edge = (
        [finding for finding in found if finding.kind is kind]
        for kind in (Kind.water_above_horizon, Kind.horizon_off_image, Kind.horizon_off_edge)
    )
    measured = {name: edge for name, edge in edges.items() if not scene.horizons[name].estimated}
    with_edge = [name for name, edge in measured.items() if np.isfinite(edge).any()]
    with_open_water = [name for name, edge in measured.items() if _has_open_water(edge)]
    return (
        stop_if_common(above, with_edge)
        + stop_if_common(off_image, with_open_water, _SHARE_OFF_IMAGE)
        + off_edge
    )


def _judge(scene: Scene, name: str, edge: np.ndarray) -> Finding | None:
    """The image is asked last, since that takes the time."""
    size, horizon = scene.index[name].size, scene.horizons[name]
    rows, band = horizon_rows(horizon, size)
    below = edge - rows  # NaN without an edge, which fails every comparison

    if (excess := _second_largest(-below - band)) > SLOPPY:
        which = "estimated horizon" if horizon.estimated else "horizon"
        detail = f"the water reaches {np.nanmax(-below) * unit(size):.0f} px above the {which}"
        return Finding(
            Kind.water_above_horizon, name, detail, excess, excess > GROSS and not horizon.estimated
        )

    touching = X[np.abs(below) < _TOUCHING]
    if horizon.estimated or (len(touching) and np.ptp(touching) >= WIDTH / 2):
        return None

    if seen := scene.seen(name):
        seen_rows, doubt = horizon_rows(seen, size)
        apart = np.abs(seen_rows - rows)
        if (excess := (apart - band).max()) <= SLOPPY:
            return None
        credible = _nearer(edge, seen_rows, rows) if np.isfinite(edge).any() else (apart > band + doubt).any()
        if credible and excess > _OFF_IMAGE:
            detail = f"the image's horizon is up to {apart.max() * unit(size):.0f} px away"
            stops = _has_open_water(edge) and bool(np.median((apart - band)[np.isnan(edge)]) > GROSS)
            return Finding(Kind.horizon_off_image, name, detail, excess, stops, better=seen)
    return _off_edge(name, below, band, unit(size))


def _off_edge(name: str, below: np.ndarray, band: np.ndarray, pixels: float) -> Finding | None:
    if SLOPPY < (excess := -_second_largest(band - below)) < np.inf:
        detail = f"the farthest water is {np.nanmin(below) * pixels:.0f} px below the horizon"
        return Finding(Kind.horizon_off_edge, name, detail, excess)
    slopes = (below[_STRIDE:] - below[:-_STRIDE]) / (X[_STRIDE] - X[0])
    if np.isfinite(slopes).sum() >= _STRIDE / 2:
        slope = abs(np.nanmedian(slopes))
        if (angle := np.degrees(np.arctan(slope))) > _ASKEW:
            detail = f"most of the edge runs at {angle:.0f}° to the horizon"
            return Finding(Kind.horizon_off_edge, name, detail, slope * WIDTH / 2 - band.mean())
    return None


def _has_open_water(edge: np.ndarray) -> bool:
    return bool(np.isnan(edge).mean() >= _OPEN_WATER)


def _second_largest(values: np.ndarray) -> float:
    """One column alone is a slip of the hand."""
    return float(np.sort(np.where(np.isnan(values), -np.inf, values))[-2])


def _nearer(edge: np.ndarray, line: np.ndarray, other: np.ndarray) -> bool:
    """Whether the edge sides with `line`, by more than a stroke's width."""
    return bool(np.nanmean(np.abs(edge - line)) + 2 < np.nanmean(np.abs(edge - other)))
