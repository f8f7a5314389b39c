import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.annotation_reader import collect_annotations
from seascaffold.datasets.classes import OBSTACLE, WATER
from seascaffold.datasets.frames import Frames
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.images import read_mask, write_image
from seascaffold.datasets.index import FrameInfo, read_index
from seascaffold.datasets.inventory import AnnotationSources, read_validation_masks
from seascaffold.datasets.layouts.recognise import open_layout
from seascaffold.errors import InputError
from stages import inventory
from tests.shared_data import DATA, needs_real_data
from tests.tiny_dataset import below_row, edit, noise, run_stages, write_slr, write_voyage

BAY = Path("set/bay")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def changed(before, after):
    return {name.removeprefix("data/") for name in after if before[name] != after[name]}


def middle_rows():
    return {
        name: found.rows((80, 60)).mean() for name, found in read_horizons(Path("data/horizon.json")).items()
    }


def row_at(pitch):
    return pytest.approx(30 + 40 * np.tan(np.radians(pitch)), abs=0.01)


def test_voyages_keep_their_own_frames_sizes_and_hulls():
    write_voyage()
    other = write_voyage(name="Île 2")
    write_image(other / "frames/b.jpg", noise(9, (160, 120)))
    write_image(other / "Hull.PNG", below_row(45))
    (other / "frames/._a.jpg").write_text("left by macOS")
    run_stages()
    index, frames = read_index(Path("data/frames.json")), Frames(Path("data/frames.h5"))
    assert (
        frames.names == list(index) == [f"{voyage}/{stem}" for voyage in ("bay", "Île 2") for stem in "abc"]
    )
    assert (index["Île 2/b"].size, index["Île 2/b"].image) == ((160, 120), other / "frames/b.jpg")
    assert [info.split for info in index.values()] == ["train", "train", "val"] * 2
    assert frames["Île 2/b"].image.shape == (32, 64, 3)
    assert np.array_equal(frames["Île 2/b"].hull, below_row(24, (64, 32)))
    assert not frames["bay/b"].hull.any()
    assert middle_rows()["Île 2/b"] == row_at(10)


def test_an_absent_frame_is_unreviewed_and_an_empty_entry_is_empty():
    write_voyage()
    run_stages()
    found = read_annotations(Path("data/annotations.json"))
    assert list(found) == ["bay/a", "bay/c"]
    assert found["bay/a"].water_edges[0].tolist() == [[0, 30], [80, 32]]
    assert (found["bay/c"].boxes.shape, found["bay/c"].water_edges) == ((0, 4), [])


def test_boxes_are_put_right_and_edges_may_leave_the_image():
    boxes = [[20, 45, 10, 35], [-5, 50, 10, 70], [30.5, 40, 30.5, 44], [80, 60, 80, 60]]
    entry = {"water_edges": [[[150, 30], [-40, 31]]], "obstacles": [{"box": box} for box in boxes]}
    (write_voyage() / "annotations.json").write_text(json.dumps({"a": entry}))
    run_stages()
    found = read_annotations(Path("data/annotations.json"))["bay/a"]
    assert found.boxes.tolist() == [[10, 35, 20, 45], [0, 50, 10, 60], [30, 40, 31, 44], [79, 59, 80, 60]]
    assert found.water_edges[0].tolist() == [[150, 30], [-40, 31]]


def test_percentages_are_refused():
    file = Path("annotations.json")
    file.write_text(json.dumps({name: {"water_edges": [[[0, 48], [100, 51]]]} for name in "abcde"}))
    index = dict.fromkeys("abcde", FrameInfo("train", (640, 480), Path(), ""))
    with pytest.raises(InputError, match="percentages"):
        collect_annotations([AnnotationSources(file=file, dialect="voyages")], index)


def test_horizons_follow_the_log_the_mounting_the_clock_and_the_calibrated_size(capsys):
    write_voyage()
    run_stages()
    assert middle_rows() == {"bay/a": row_at(0), "bay/b": row_at(10), "bay/c": row_at(20)}
    (BAY / "calibration.yaml").write_text(
        "width: 160\nheight: 120\nmatrix: [[80, 0, 79.5], [0, 80, 59.5], [0, 0, 1]]\n"
        "distortion: [1e-9, 0, 0, 0]\nmounting: {pitch: -4}\nclock_offset: 1.5\n"
    )
    run_stages()
    assert middle_rows() == {"bay/a": row_at(11), "bay/b": row_at(21)}
    assert "1 have no attitude" in capsys.readouterr().out


def test_a_horizon_mask_wins_and_takes_its_band_from_the_calibration():
    write_image(write_voyage() / "horizons/b.png", below_row(30))
    run_stages()
    horizons = read_horizons(Path("data/horizon.json"))
    assert middle_rows()["bay/b"] == row_at(0)
    assert horizons["bay/b"].band == pytest.approx(horizons["bay/a"].band, abs=1e-4)


def test_without_an_imu_no_time_or_calibration_is_needed():
    write_voyage()
    (BAY / "imu.csv").unlink()
    (BAY / "calibration.yaml").unlink()
    (BAY / "frames.csv").write_text("Split;Frame\nVal;c\ntrain;frames\\b.JPG\ntrain;a\n")
    run_stages()
    assert middle_rows() == {}


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        (
            "annotations.json",
            "35",
            "36",
            {"inventory/annotations.json", "inventory/boxes.json", "annotations.json"},
        ),
        ("annotations.json", "boat", "ship", {"inventory/annotations.json", "inventory/boxes.json"}),
        ("imu.csv", ",0,", ",1,", {"inventory/horizon.json", "horizon.json"}),
        ("calibration.yaml", "90", "80", {"inventory/horizon.json", "horizon.json"}),
        ("frames.csv", ",2,", ",2.1,", {"inventory/horizon.json", "horizon.json"}),
        (
            "frames.csv",
            "2,train",
            "2,val",
            {"inventory/frames.json", "inventory/masks.json", "inventory/training_masks.json", "frames.json"},
        ),
        ("frames.csv", "a.jpg,1,train\nb.jpg,2,train", "b,2.0,train\na,1,train", set()),
    ],
)
def test_an_edit_changes_only_its_own_part(file, old, new, expected):
    write_voyage()
    before = run_stages()
    edit(BAY / file, old, new)
    assert changed(before, run_stages()) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("frames/a.jpg", "frames"),
        ("hull.png", "frames"),
        ("horizons/a.png", "horizon"),
        ("masks/c.png", "masks"),
    ],
)
def test_a_changed_picture_changes_only_its_own_list(file, expected):
    write_image(write_voyage() / file, below_row(40))
    before = run_stages(inventory)
    write_image(BAY / file, below_row(41))
    assert changed(before, run_stages(inventory)) == {f"inventory/{expected}.json"}


def test_the_working_size_changes_only_the_pixels():
    write_voyage()
    assert changed(run_stages(), run_stages(width=96)) == {"frames.h5"}


@pytest.mark.parametrize(
    ("write", "training", "validation"),
    [(write_voyage, "a.png", {"bay/c": "c.png"}), (write_slr, "0001m.png", {"0002": "0002m.png"})],
)
def test_training_masks_are_never_opened(write, training, validation):
    masks = write() / "masks"
    before = run_stages()
    (masks / training).unlink()
    (masks / training).mkdir()  # opening it would fail
    assert run_stages() == before
    listed = read_validation_masks(Path("data/inventory/masks.json"))
    assert listed == {name: masks / file for name, file in validation.items()}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("../dataset.yaml", "1", "2", "has format 2"),
        ("frames.csv", "train", "val", "no training frame"),
        ("frames.csv", "val", "test", "line 4: split 'test' is unknown"),
        ("frames.csv", "b.jpg", "x.jpg", "'x.jpg' is not in frames/"),
        ("frames.csv", "b.jpg", "a", "listed twice"),
        ("frames.csv", "b.jpg,2,train\n", "", "b.jpg has no row"),
        ("frames.csv", ",2,", ",1,", "another frame too"),
        ("frames.csv", ".jpg,", ".jpg,10", "different clocks.* 0.125 to 3.875.* 101.000 to 103.000"),
        ("annotations.json", "35", "NaN", "a.jpg > obstacles > 0 > box > 1: .*finite"),
        ("annotations.json", "water_edges", "water_edge", "a.jpg > water_edge: unknown key"),
        ("annotations.json", "a.jpg", "x.jpg", "no frame 'x.jpg'"),
        ("annotations.json", "c.jpg", "a.jpg", "appears twice"),
        ("annotations.json", "c.jpg", "a", "second entry"),
        ("annotations.json", "{}}", "{}", "not valid JSON"),
        ("annotations.json", "{}", "[" * 100_000, "not valid JSON"),
        ("annotations.json", "{}", '{"water_edges": [[[1, 2]]]}', "at least 2"),
        ("annotations.json", "{}", '{"obstacles": [{"box": [0.1, 0.5, 0.2, 0.6]}]}', "fractions"),
        ("annotations.json", "10, 35, 20, 45", "100, 35, 120, 45", "outside the image"),
        ("annotations.json", "[80, 32]", "[160, 32]", "larger image"),
        ("calibration.yaml", "90", "90\nwidth: 1920\nheight: 1080", "another aspect ratio"),
        ("calibration.yaml", "90", "90\nmounting: {roll: 180}", "roll the camera"),
        ("calibration.yaml", "90", "90\nmount: {roll: 1}", "mount: unknown key"),
        ("calibration.yaml", "90", "90\nfield_of_view: 80", "(?s)set twice.*line 2"),
        ("calibration.yaml", "90", "1.57", "field_of_view: .*greater"),
        ("calibration.yaml", "field_of_view", "clock_offset", "or else field_of_view"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_a_text_file_is_named(file, old, new, message):
    edit(write_voyage() / file, old, new)
    with pytest.raises(InputError, match=message):
        run_stages()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: write_image(BAY / "frames/a.png", noise(0)), "would be the same frame"),
        (lambda: write_image(BAY / "hull.png", below_row(0)), "covers the whole frame"),
        (lambda: write_image(BAY / "hull.png", below_row(70, (60, 80))), "another aspect ratio"),
        (lambda: write_image(BAY / "horizons/a.png", 1 - below_row(20)), "shows no horizon"),
        (lambda: write_image(BAY / "horizons/x.png", below_row(20)), "belongs to no frame"),
        (lambda: (BAY / "imu.csv").write_text("time,roll,pitch\n0,0,0\n9,0,0"), "horizon.max_gap"),
        ((BAY / "calibration.yaml").unlink, "calibration.yaml is missing"),
        (Path("set/dataset.yaml").unlink, "not a data set"),
        (lambda: shutil.rmtree(BAY), "has no voyage"),
    ],
)
def test_a_mistake_among_the_files_is_named(mistake, message):
    write_voyage()
    mistake()
    with pytest.raises(InputError, match=message):
        run_stages()


def test_slr_pixels_become_continuous_coordinates():
    write_slr()
    run_stages()
    found = read_annotations(Path("data/annotations.json"))
    assert list(found) == ["0001"]
    assert found["0001"].water_edges[0].tolist() == [[0, 30], [40.5, 31], [80, 32]]
    assert found["0001"].boxes.tolist() == [[10, 35, 15, 39]]
    assert middle_rows() == pytest.approx({"0001": 20, "0002": 20}, abs=0.01)


def test_slr_needs_no_masks():
    shutil.rmtree(write_slr() / "masks")
    shutil.rmtree("set/imus")
    run_stages()
    assert middle_rows() == read_validation_masks(Path("data/inventory/masks.json")) == {}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("val.txt", "0002", "0001", "in both"),
        ("val.txt", "0002", "0009", "lists '0009'"),
        ("train.yaml", "imus", "../imus", "inside the data set"),
    ],
)
def test_a_mistake_in_the_slr_lists_is_named(file, old, new, message):
    edit(write_slr() / file, old, new)
    with pytest.raises(InputError, match=message):
        open_layout(Path("set"))


@needs_real_data
def test_real_water_edges_lie_on_the_boundary_of_the_validation_masks():
    sources = open_layout(DATA / "mastr")
    masks = {name: read_mask(path) for name, path in list(sources.masks.items())[::10]}
    index = {name: FrameInfo("train", (512, 384), Path(), "") for name in sources.frames[0].images}
    found = collect_annotations(sources.annotations, index)
    offsets = []
    for name, mask in masks.items():
        for x, y in np.vstack([np.empty((0, 2)), *found[name].water_edges]).astype(int).clip(5, (511, 378)):
            column = mask[y - 5 : y + 5, x]
            if (column[0], column[-1]) == (OBSTACLE, WATER):
                # The boundary is the middle of the unknown strip between the two classes.
                offsets.append((np.sum(column == OBSTACLE) - np.sum(column == WATER)) / 2)
    assert len(offsets) > 50
    assert abs(np.mean(offsets)) < 0.5
