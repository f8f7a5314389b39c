from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from seascaffold.datasets.demo.render import render
from seascaffold.datasets.demo.rig import demo_camera
from seascaffold.datasets.demo.write import demo_voyages
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.images import read_binary_mask, read_image, size_of, write_image
from seascaffold.geometry.image_horizon import horizon_from_image
from stages import frames, horizon, inventory, survey
from tests.shared_data import DATA, needs_real_data
from tests.tiny_dataset import below_row, noise, run_stages, write_voyage

SIZE = (512, 384)
SKY, HILLS, SEA, DECK = (190, 210, 235), (90, 120, 60), (40, 80, 120), (250, 120, 20)
X = np.arange(512) + 0.5


def scene(*layers):
    """Sky, then each colour from its rows (512,) downwards."""
    image = np.full((384, 512, 3), SKY, np.uint8)
    for rows, colour in layers:
        image[np.arange(384)[:, None] + 0.5 > rows + 0 * X] = colour
    return image


def estimate(image, hull=None):
    return horizon_from_image(image, 65, 2, hull)


def compare(cases):
    """From (image, mask below the horizon, hull): the shares answered and covered, and the median error."""
    errors, covered = [], []
    for image, below, hull in cases:
        if found := estimate(image, hull):
            error = np.abs(found.rows(SIZE) - (~below).sum(axis=0))
            errors.append(error.mean())
            covered.append((error <= found.band_rows(SIZE)).all())
    return len(errors) / len(cases), np.mean(covered), np.median(errors)


@pytest.mark.parametrize("roll", [-25, -7, 0, 12, 25])
def test_a_plain_horizon_is_found_at_any_roll(roll):
    rows = 170 + np.tan(np.radians(roll)) * (X - 256)
    found = estimate(scene((rows, SEA)))
    assert found.estimated
    assert found.rows(SIZE) == pytest.approx(rows, abs=4)


@pytest.mark.parametrize("size", [(1920, 1080), (160, 120), (600, 800)])
def test_the_size_of_the_image_does_not_matter(size):
    found = estimate(cv2.resize(scene((150, SEA)), size))
    assert found.heights == pytest.approx(150 / 384, abs=0.012)


def test_the_line_is_under_the_shore_and_not_on_the_hills():
    found = estimate(scene((165 + 6 * np.sin(X / 40), HILLS), (200, SEA)))
    assert found.rows(SIZE) == pytest.approx(200, abs=3)


def test_the_band_is_the_given_angle_and_grows_with_a_rival_line():
    two_degrees = 256 / np.tan(np.radians(32.5)) * np.tan(np.radians(2))
    assert two_degrees <= estimate(scene((192, SEA))).band_rows(SIZE)[256] < two_degrees + 3
    stripes = scene((110, HILLS), (150, SKY), (190, HILLS), (230, SKY))
    assert estimate(stripes).band_rows(SIZE)[256] > 2 * two_degrees


def test_two_like_lines_far_apart_give_no_horizon():
    assert estimate(scene((100, SEA), (280, SKY))) is None


@pytest.mark.parametrize(
    "image",
    [
        scene(),
        scene((0, 0)),
        noise(0, SIZE),
        noise(1),
        noise(2, (1, 1)),
        noise(3, (900, 2)),
        noise(4, (2, 900)),
    ],
    ids=["sky", "black", "noise", "small noise", "pixel", "row", "column"],
)
def test_an_image_without_a_line_has_no_horizon(image):
    assert estimate(image) is None


def test_black_bars_are_no_horizon():
    image = scene((200, (150, 170, 190)), (340, 0))
    image[:44] = 0
    assert estimate(image).rows(SIZE) == pytest.approx(200, abs=3)
    assert estimate(scene((340, 0))) is None


def test_the_edge_of_a_masked_hull_is_no_horizon():
    image = scene((150, SEA), (192, DECK))
    assert estimate(image).rows(SIZE) == pytest.approx(192, abs=3)
    assert estimate(image, below_row(30) > 0).rows(SIZE) == pytest.approx(150, abs=3)


def test_demo_horizons_lie_in_the_band():
    views = [
        (render(voyage, rig, time), rig.bow[0])
        for voyage, rig in demo_voyages(2, demo_camera(SIZE), 10)
        for time in (3, 20)
    ]
    answered, covered, error = compare([(view.image, view.below_horizon, hull) for view, hull in views])
    assert answered >= 0.8
    assert covered == 1
    assert error < 4


@pytest.mark.parametrize("from_image", [True, False])
def test_the_stage_estimates_only_unmeasured_frames_and_ignores_the_hull(from_image, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voyage = write_voyage()
    (voyage / "imu.csv").unlink()
    write_image(voyage / "horizons/a.png", below_row(30))
    write_image(voyage / "hull.png", below_row(30))
    for stem, row in (("a", 140), ("b", 150)):
        write_image(voyage / f"frames/{stem}.jpg", scene((row, SEA), (192, DECK)))
    run_stages(inventory, frames)
    settings = SimpleNamespace(band=2, field_of_view=60, max_gap=0.5, from_image=from_image, image_band=2)
    for stage in (survey, horizon):
        stage.main(SimpleNamespace(horizon=settings))
    stored = read_horizons(Path("data/horizon.json"))
    assert {name: (found.rows(SIZE).mean(), found.estimated) for name, found in stored.items()} == {
        "bay/a": (pytest.approx(192), False)
    } | ({"bay/b": (pytest.approx(150, abs=3), True)} if from_image else {})


@needs_real_data
def test_real_horizons_lie_in_the_band():
    root = DATA / "mastr"
    names = (root / "train_images.txt").read_text().split()[4::8]
    answered, covered, error = compare(
        [
            (read_image(root / f"images/{n}.jpg"), read_binary_mask(root / f"imus/{n}.png"), None)
            for n in names
        ]
    )
    assert answered >= 0.75
    assert covered >= 0.97
    assert error < 4


@needs_real_data
def test_a_shore_camera_in_fog_has_its_horizon_between_the_time_stamp_and_the_garden():
    paths = sorted((DATA / "coral/images").glob("*2019-08-18_1[78]*"))[::8]
    assert len(paths) == 5
    for path in paths:
        image = read_image(path)
        assert estimate(image).rows(size_of(image)) == pytest.approx(370, abs=60)
