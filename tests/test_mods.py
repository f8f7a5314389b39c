"""Reading the MODS layout and scoring a folder of predictions."""

import json

import numpy as np
import pytest
from PIL import Image

from seascaffold.datasets.classes import PALETTE
from seascaffold.datasets.images import write_image
from seascaffold.datasets.mods import read_mods
from seascaffold.datasets.truth import Obstacle
from seascaffold.errors import InputError
from seascaffold.evaluation.imu_offsets import imu_offsets
from seascaffold.evaluation.mods import evaluate_mods
from tests.shared_data import DATA, needs_real_data

CALIBRATION = """%YAML:1.0
M1: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 150., 0., 100., 0., 150., 50., 0., 0., 1. ]
D1: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ 0., 0., 0., 0., 0. ]
"""
FRAME = {
    "exhaustive": 1,
    "roll": 0,
    "pitch": 0,
    "water_edges": [{"x_axis": [1, 200], "y_axis": [20, 20]}, {"x_axis": 5, "y_axis": 5}],
    "obstacles": [{"id": 7, "type": "ship", "bbox": [39.6, 70.4, 20.4, 19.6], "area": 400}],
}
COVERAGE = {"obstacles": [{"id": "7", "expected_coverage": 0.5, "p_above_water_edge": 0.1}]}
INDEX, LENS = "mods.json", "calibration/calibration-bay.yaml"


def predict(path, palette=PALETTE):
    """At half size: the shore, the top 30% of the ship, and a false blob."""
    classes = np.ones((50, 100), int)
    classes[:10] = classes[35:38, 20:30] = classes[20:25, 70:75] = 0
    classes[:3] = 2
    write_image(path, np.array(palette, np.uint8)[classes])


@pytest.fixture
def folder(tmp_path):
    frames = [{"image_file_name": f"{name}.jpg", **FRAME} for name in "ab"]
    sequence = {"path": "/bay-1/frames/", "exhaustive": 1, "frames": frames}
    (tmp_path / INDEX).write_text(json.dumps({"dataset": {"sequences": [sequence]}}))
    (tmp_path / "calibration").mkdir()
    (tmp_path / LENS).write_text(CALIBRATION)
    for name in "ab":
        write_image(tmp_path / f"sequences/bay-1/frames/{name}.jpg", np.zeros((100, 200, 3), np.uint8))
        write_image(tmp_path / f"sequences/bay-1/imus/{name}.png", np.ones((100, 200), np.uint8))
        predict(tmp_path / f"predictions/bay-1/{name}.png")
    return tmp_path


def evaluate(folder, **options):
    return evaluate_mods(read_mods(folder), folder / "predictions", **options)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def write_coverage(folder, frames):
    (folder / "dextr_coverage.json").write_text(json.dumps({"sequences": [{"frames": [COVERAGE] * frames}]}))


def test_frames_are_read_with_rounded_boxes_and_without_single_points(folder):
    first, second = read_mods(folder)
    assert (first.name, second.name, first.truth.size) == ("bay-1/a", "bay-1/b", (200, 100))
    assert first.image == folder / "sequences/bay-1/frames/a.jpg"
    assert first.truth.obstacles == [Obstacle((40, 70, 60, 90), 400)]
    assert [edge.tolist() for edge in first.truth.water_edges] == [[[1, 20], [200, 20]]]


def test_the_empty_first_column_of_a_horizon_mask_does_not_bend_the_horizon(folder):
    mask = np.zeros((100, 200), np.uint8)
    mask[50:, 1:] = 1
    write_image(folder / "sequences/bay-1/imus/a.png", mask)
    np.testing.assert_allclose(read_mods(folder)[0].horizon(0.5).heights, 0.5)


def test_a_frames_metrics(folder):
    assert evaluate(folder)["frames"]["bay-1/b"] == {
        **{"tp": 0, "fp": 1, "fn": 1, "tp_danger": 0, "fp_danger": 0, "fn_danger": 1},
        **{"water_edge_error": 1, "edge_hits": 199, "edge_misses": 0},
        **{"undershoot": 0, "fp_boxes": [[140, 40, 150, 50]]},
    }


def test_the_danger_zone_follows_its_settings(folder):
    assert evaluate(folder, danger_range=2)["total"]["fn_danger"] == 0
    assert evaluate(folder, camera_height=4.5)["total"]["fn_danger"] == 0


def test_the_coverage_file_lowers_the_bar(folder):
    write_coverage(folder, 2)
    assert evaluate(folder)["total"]["tp"] == 2
    write_coverage(folder, 1)
    with pytest.raises(InputError, match=r"dextr_coverage\.json does not have the sequences and frames"):
        read_mods(folder)


def test_the_ignore_mask_is_applied(folder):
    write_image(folder / "sequences/bay-1/ignore_mask.png", np.tile(np.uint8(np.arange(200) > 99), (100, 1)))
    assert evaluate(folder)["total"]["fp"] == 0


@pytest.mark.parametrize("after", ["frames", "roll"])
def test_sequence_and_frame_must_both_be_exhaustive(folder, after):
    edit(folder / INDEX, f'"exhaustive": 1, "{after}"', f'"exhaustive": 0, "{after}"')
    assert evaluate(folder)["total"]["fp"] == 0


def test_an_edge_with_unpaired_rows_makes_no_land_but_its_columns_count_again(folder):
    edit(folder / INDEX, '"x_axis": 5, "y_axis": 5', '"x_axis": [10, 20], "y_axis": 90')
    frame = evaluate(folder)["frames"]["bay-1/a"]
    assert (frame["edge_hits"], frame["water_edge_error"]) == (209, 1)


@pytest.mark.parametrize("palette", [PALETTE, [(0, 0, 0), (255, 0, 0), (0, 255, 0)]])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_predictions_come_in_two_palettes_and_any_png_mode(folder, palette, mode):
    expected, path = evaluate(folder), folder / "predictions/bay-1/a.png"
    predict(path, palette)
    Image.open(path).convert(mode, palette=Image.Palette.ADAPTIVE).save(path)
    assert evaluate(folder) == expected


@pytest.mark.parametrize(
    "palette", [[(0,) * 3, (1,) * 3, (2,) * 3], [(0, 0, 0), *PALETTE[1:]], PALETTE[:, ::-1]]
)
def test_other_colours_are_refused(folder, palette):
    predict(folder / "predictions/bay-1/b.png", palette)
    with pytest.raises(InputError, match=r"b\.png has the colour"):
        evaluate(folder)


def test_a_missing_prediction_is_reported_before_any_is_read(folder):
    (folder / "predictions/bay-1/a.png").write_text("no picture")
    (folder / "predictions/bay-1/b.png").unlink()
    with pytest.raises(InputError, match=r"b\.png does not exist \(1 of 2"):
        evaluate(folder)


def test_only_scoring_needs_a_horizon_mask_of_the_frames_size(folder):
    path = folder / "sequences/bay-1/imus/a.png"
    write_image(path, np.ones((10, 10), np.uint8))
    with pytest.raises(InputError, match=r"a\.png is not the size of its frame"):
        evaluate(folder)
    path.unlink()
    assert read_mods(folder)[0].horizon_mask is None
    with pytest.raises(InputError, match=r"Add sequences/bay-1/imus/a\.png"):
        evaluate(folder)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (INDEX, "}}", "", r"mods\.json: Invalid JSON"),
        (INDEX, '"roll": 0', '"roll": NaN', r"dataset\.sequences\.0\.frames\.0\.roll"),
        (INDEX, "39.6, ", "", r"obstacles\.0\.bbox"),
        (INDEX, "39.6", "1e12", r"obstacles\.0\.bbox"),
        (INDEX, "/bay-1/", "/../", "inside the data set"),
        (INDEX, "a.jpg", "../../a.jpg", "inside the data set"),
        (INDEX, "a.jpg", "b.jpg", "bay-1/b 2 times"),
        (INDEX, "a.jpg", "c.jpg", r"c\.jpg does not exist"),
        (INDEX, '"frames": [', '"frames": [], "other": [', "lists no frames"),
        (INDEX, "bay-1", "sea-1", r"calibration-sea\.yaml cannot be read"),
        (LENS, "M1", "K", "no valid M1"),
        (LENS, "D1", "D", "no valid D1"),
        (LENS, "[ 150.", "[ 0.", "no valid M1"),
        (LENS, "rows: 3", "rows: 2", "not an OpenCV calibration"),
        (LENS, CALIBRATION, "", "not an OpenCV calibration"),
        pytest.param(LENS, "[", "[" * 8000, "not an OpenCV calibration", id="nested"),
        pytest.param(LENS, "[", "[" * 20000, "over the limit", id="large"),
    ],
)
def test_a_broken_file_is_named(folder, file, old, new, message):
    edit(folder / file, old, new)
    with pytest.raises(InputError, match=message):
        read_mods(folder)


@pytest.mark.parametrize("file", [INDEX, LENS])
def test_files_saved_on_windows_give_the_same_result(folder, file):
    expected = evaluate(folder)
    (folder / file).write_text((folder / file).read_text(), "utf-8-sig", newline="\r\n")
    assert evaluate(folder) == expected


@needs_real_data
@pytest.mark.parametrize("case", ["rough", "model"])
def test_every_frame_has_the_official_result(case):
    official = json.loads((DATA / f"mods-conformance/{case}.json").read_text())
    result = evaluate_mods(read_mods(DATA / "mastr-mods"), DATA / "mods-conformance" / case)
    for frame in official["frames"].values():
        frame["water_edge_error"] = pytest.approx(frame["water_edge_error"], abs=0.001)
    assert result["frames"] == official["frames"]
    assert {key: result["total"][key] for key in official["total"]} == pytest.approx(official["total"])


@needs_real_data
def test_all_official_sequences_have_their_offsets():
    names = (DATA / "mods-conformance/sequence_mapping.txt").read_text().split()[::2]
    pitches = np.repeat([-0.073, -0.043, -0.063, -0.093, -0.063], [3, 19, 25, 18, 29])
    rolls = np.repeat([0.039, 0.049, 0.039, 0.059], [8, 14, 45, 27])
    assert np.radians([imu_offsets(name) for name in names]) == pytest.approx(
        np.column_stack([pitches, rolls])
    )
