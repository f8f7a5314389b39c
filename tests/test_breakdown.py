"""Scores by size and range."""

import numpy as np
import pytest

from seascaffold.datasets.truth import View
from seascaffold.evaluation.breakdown import by_range, by_size
from seascaffold.evaluation.danger_zone import MAX_RANGE, range_of
from seascaffold.geometry.attitude import camera_to_world, rotation_from_angles
from seascaffold.geometry.camera import Camera

FINDINGS = [
    {"kind": "tp", "box": [0, 0, 4, 16], "count": 1, "range": 4.9},
    {"kind": "fp", "box": [10, 10, 25, 27], "count": 2, "range": 60},
    {"kind": "fn", "box": [0, 0, 96, 96], "count": 1, "range": None},
]


def test_findings_are_binned_by_size():
    assert by_size(FINDINGS) == {
        "8-16 px": {"tp": 1, "fp": 2, "fn": 0, "precision": 0.333333, "recall": 1, "f1": 0.5},
        "96+ px": {"tp": 0, "fp": 0, "fn": 1, "precision": 0, "recall": 0, "f1": 0},
    }


def test_findings_are_binned_by_range_where_it_is_known():
    counts = {name: (row["tp"], row["fp"], row["fn"]) for name, row in by_range(FINDINGS).items()}
    assert counts == {"0-5 m": (1, 0, 0), "60+ m": (0, 2, 0)}


def test_the_range_of_a_point_on_the_water_is_recovered_through_a_tilted_lens():
    camera = Camera(
        (400, 300), np.array([[300, 0, 200], [0, 300, 150], [0, 0, 1]]), np.array([-0.2, 0, 0, 0])
    )
    to_world = camera_to_world(rotation_from_angles(7, -12), rotation_from_angles(0, 0))
    x, y = camera.project(to_world.inv().apply([24, -7, 2.5]))
    view = View(camera, roll=7, pitch=12)
    assert range_of((x - 5, y - 20, x + 5, y), view, 2.5) == pytest.approx(25)
    assert range_of((0, 0, 400, 10), view, 2.5) == MAX_RANGE
