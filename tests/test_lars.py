"""LaRS's semantic scores, worked out by hand on frames of 100x80, and the command that gives them."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.datasets.classes import OBSTACLE, SKY, WATER, paint
from seascaffold.datasets.images import write_image
from seascaffold.errors import InputError
from seascaffold.evaluation.benchmarks import open_benchmark
from seascaffold.evaluation.masks import crop
from tests.tiny_dataset import edit

NAMES = [f"sea_{number:02}_00010" for number in range(5)]
BOAT = (70, 50, 80, 60)


def scene(*obstacles, shore_end=30):
    classes = np.full((80, 100), WATER, np.uint8)
    classes[:10], classes[10:shore_end] = SKY, OBSTACLE
    for box in obstacles:
        crop(classes, box)[:] = OBSTACLE
    return classes


def write_split(folder, boat=BOAT, names=NAMES[:1]):
    """Sky, a shore down to row 30, and a boat. The bottom left pixel is unknown."""
    semantic = scene(boat)
    panoptic = np.array([(1, 0, 0), (3, 0, 0), (5, 0, 0)], np.uint8)[semantic]
    crop(panoptic, boat)[:] = (11, 2, 1)
    semantic[-1, 0], panoptic[-1, 0] = 255, 0
    for name in names:
        write_image(folder / f"semantic_masks/{name}.png", semantic)
        write_image(folder / f"panoptic_masks/{name}.png", panoptic)
    segments = [{"id": 1, "category_id": 1}, {"id": 11 + 2 * 256 + 65536, "category_id": 11}]
    content = {
        "images": [{"id": number, "file_name": f"{name}.jpg"} for number, name in enumerate(names)],
        "annotations": [{"image_id": number, "segments_info": segments} for number in range(len(names))],
    }
    (folder / "panoptic_annotations.json").write_text(json.dumps(content))
    (folder / "image_list.txt").write_text("\n".join(names))


def total(folder, classes):
    write_image(folder / f"predictions/{NAMES[0]}.png", paint(classes))
    return open_benchmark(folder, 15, 1).score(folder / "predictions")["total"]


def test_all_scores_of_a_shore_two_rows_too_low_and_a_false_blob(tmp_path):
    write_split(tmp_path)
    scores = total(tmp_path, scene(BOAT, (30, 50, 32, 52), shore_end=32)[::2, ::2])
    ious = {"iou_obstacle": 2100 / 2304, "iou_water": 4695 / 4899, "iou_sky": 1}
    miou = sum(ious.values()) / 3
    expected = {"tp": 1, "fp": 1, "fn": 0, "precision": 1 / 2, "recall": 1, "f1": 2 / 3, **ious, "miou": miou}
    expected |= {"accuracy": 1 - 204 / 7999, "water_edge_accuracy": 8 / 10, "q": miou * 2 / 3}
    assert scores == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("box", "found"),
    [((70, 50, 77, 60), 0), ((70, 50, 78, 60), 1), ((67, 50, 75, 60), 1), ((60, 50, 74, 60), 0)],
)
def test_over_70_percent_of_an_obstacles_area_must_be_detected_within_3_pixels(tmp_path, box, found):
    write_split(tmp_path)
    assert total(tmp_path, scene(box))["tp"] == found


def test_the_shore_finds_no_obstacle_and_the_edge_is_not_judged_near_one(tmp_path):
    write_split(tmp_path, boat=(70, 30, 74, 32))
    scores = total(tmp_path, scene())
    assert (scores["fn"], scores["water_edge_accuracy"]) == (1, 1)
    assert total(tmp_path, scene((67, 30, 77, 35)))["water_edge_accuracy"] == 1


@pytest.mark.parametrize(("row", "false"), [(39, 0), (40, 1)])
def test_one_false_pixel_counts_if_it_is_over_10_pixels_into_the_water(tmp_path, row, false):
    write_split(tmp_path)
    assert total(tmp_path, scene((30, row, 31, row + 1)))["fp"] == false


def test_a_list_of_file_names_saved_on_windows_gives_the_same_result(tmp_path):
    write_split(tmp_path)
    expected = total(tmp_path, scene())
    (tmp_path / "image_list.txt").write_text(f"\n{NAMES[0]}.jpg \n\n", "utf-8-sig", newline="\r\n")
    assert total(tmp_path, scene()) == expected


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda at: (at / "image_list.txt").unlink(), "neither mods.json nor image_list.txt"),
        (lambda at: (at / "image_list.txt").write_text(""), "lists no frames"),
        (lambda at: (at / "image_list.txt").write_text(f"{NAMES[0]}\n" * 2), "2 times"),
        (lambda at: (at / "image_list.txt").write_text("other"), "no annotation of 'other'"),
        (lambda at: (at / "panoptic_annotations.json").unlink(), "only train and val"),
        (lambda at: edit(at / "panoptic_annotations.json", '"id": 1,', '"id": -1,'), "segments_info > 0"),
        (lambda at: write_image(at / f"panoptic_masks/{NAMES[0]}.png", paint(scene()[1:])), "not the size"),
    ],
)
def test_a_broken_split_is_named(tmp_path, damage, message):
    write_split(tmp_path)
    damage(tmp_path)
    with pytest.raises(InputError, match=message):
        total(tmp_path, scene())


def test_the_command_compares_two_models_and_breaks_the_first_down(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_split(tmp_path, names=NAMES)
    for name in NAMES:
        write_image(tmp_path / f"good/{name}.png", paint(scene(BOAT)))
        write_image(tmp_path / f"blind/{name}.png", paint(scene()))
    result = CliRunner().invoke(app, ["evaluate", ".", "good", "--against", "blind", "--json", "out.json"])
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert "8-16 px 5 0 0 1.0000 1.0000 1.0000" in lines
    assert "q 1.0000 0.0000 1.0000 1.0000 1.0000 better" in lines
    assert json.loads((tmp_path / "out.json").read_text())["against"]["metrics"]["f1"]["low"] == 1
