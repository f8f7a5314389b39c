"""Steps 2 to 6 of the MODS protocol: the land, and how well its edge is predicted."""

import numpy as np
from scipy.spatial import KDTree

from seascaffold.datasets.truth import Obstacle
from seascaffold.evaluation.masks import above, crop, fill_polygon, first_rows

HIT_DISTANCE = 20


def fill_land(edges: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """Step 2: all that lies between an edge and the top row. The protocol counts an edge's pixels from 1."""
    land = np.zeros(shape, bool)
    for edge in edges:
        if not np.isnan(edge).any():
            points = np.rint(edge).astype(int) - 1
            fill_polygon(
                land[: max(points[:, 1].max(), 0) + 1],
                np.vstack([(points[0, 0], 0), points, (points[-1, 0], 0)]),
            )
    return land


def find_straddlers(land: np.ndarray, obstacles: list[Obstacle]) -> tuple[np.ndarray, np.ndarray]:
    """Step 3: a box across the edge hides it.

    Returns the columns (width,) where the edge is still judged, and the shore: the land with those boxes.
    """
    judged, shore = np.ones(land.shape[1], bool), land.copy()
    for obstacle in obstacles:
        x0, _, x1, y1 = obstacle.box
        if np.count_nonzero(crop(land, obstacle.box) & judged[x0:x1]) not in (0, obstacle.area):
            judged[x0:x1] = False
            shore[:y1, x0:x1] = True
    return judged, shore


def predicted_edge(detected: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Step 4: the marks (marks, 2) of x, y where, going down, a blob ends or a label returns."""
    upper, x = np.divmod(np.flatnonzero(detected[1:] != detected[:-1]), detected.shape[1])
    entered = labels[upper + 1, x].astype(np.int64) * detected[upper + 1, x]
    returns = np.ones(len(x), bool)
    returns[np.unique(entered * detected.shape[1] + x, return_index=True)[1]] = False
    return np.vstack([np.column_stack([x, upper])[entered == 0], np.column_stack([x, upper + 1])[returns]])


def edge_errors(
    edges: list[np.ndarray], true_rows: np.ndarray, marks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Step 5: the error in each judged column of each edge, and whether it is a hit.

    A miss costs its row number. `true_rows` (width,) is 0 where a column is not judged.
    """
    spans = [np.rint([edge[:, 0].min(), edge[:, 0].max()]).clip(0, len(true_rows)) for edge in edges]
    x = np.concatenate([np.empty(0), *(np.arange(*span) for span in spans)]).astype(int)
    x = x[true_rows[x] > 0]
    # Without marks, the official distance transform measures to a point above the top left pixel.
    tree = KDTree(marks if len(marks) else [(0, -1)], balanced_tree=False)
    distances, _ = tree.query(np.column_stack([x, true_rows[x]]), distance_upper_bound=HIT_DISTANCE + 1)
    hits = distances <= HIT_DISTANCE
    return np.where(hits, distances, true_rows[x]), hits


def find_undershoot(detected: np.ndarray, true_rows: np.ndarray, boxes_on_water: np.ndarray) -> np.ndarray:
    """Step 6: detections that hang from the true edge into the water, unless they run into a box."""
    height, width = detected.shape
    below_edge = ~above(true_rows, height)
    stops = (~detected | boxes_on_water) & below_edge
    stops[-1] = True
    ends = first_rows(stops)
    ends[(true_rows == 0) | boxes_on_water[ends, np.arange(width)]] = 0
    return below_edge & above(ends, height)
