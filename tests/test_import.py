"""How imports add up to a data set."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from seascaffold.datasets import coco_writer, cvat_writer
from seascaffold.datasets.box_reader import collect_boxes
from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.images import read_image, write_image
from seascaffold.datasets.index import read_index
from seascaffold.datasets.layouts.recognise import open_layout
from seascaffold.datasets.layouts.voyages import read_splits
from seascaffold.errors import InputError
from seascaffold.importing.transaction import Transaction, changing
from tests.importing import (
    box,
    contents,
    entries,
    polyline,
    run_import,
    scene,
    write,
    write_cvat,
    write_scenes,
)
from tests.recordings import write_video
from tests.tiny_dataset import run_stages

EDGE, BOAT = polyline("shoreline", [(0, 40), (200, 42)]), box("boat", 10, 50, 30, 60)
DRAWN = {"water_edges": [[[0, 40], [200, 42]]], "obstacles": [{"box": [10, 50, 30, 60], "label": "boat"}]}
NAMES = [f"{number}.jpg" for number in range(1, 11)]


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def splits(voyage):
    return read_splits(Path("set", voyage, "frames.csv"))


def detector_labels():
    run_stages()
    index = read_index(Path("data/frames.json"))
    return collect_boxes(open_layout(Path("set")).boxes, index, ["boat", "buoy"], []), index


def test_frames_first_and_labels_later():
    run_import(write_scenes("bay", NAMES))
    assert Path("set/bay/frames/1.jpg").read_bytes() == Path("bay/1.jpg").read_bytes()
    assert [stem for stem, split in splits("bay").items() if split == "val"] == ["10", "9"]
    write_cvat("annotations.xml", {"1.jpg": EDGE + BOAT, "2.jpg": "", "3.jpg": '<tag label="Reviewed"/>'})
    with zipfile.ZipFile("task.zip", "w") as archive:
        archive.write("annotations.xml")
        archive.write("bay/1.jpg", "images/1.jpg")
    assert "left 1 frame unreviewed" in run_import("task.zip")
    assert entries("bay") == {"1.jpg": DRAWN, "3.jpg": {"water_edges": [], "obstacles": []}}
    run_import("task.zip", "--keep-empty")
    assert list(entries("bay")) == ["1.jpg", "2.jpg", "3.jpg"]


def test_a_correction_needs_replace_and_the_old_labels_are_kept():
    run_import(write_scenes("bay", NAMES), write_cvat("first.xml", {"1.jpg": EDGE + BOAT, "2.jpg": EDGE}))
    before = contents()
    assert "same labels on 2 frames" in run_import("bay", "first.xml")
    moved = polyline("water_edge", [(0, 45), (200, 45)])
    correction = write_cvat("second.xml", {"bay/1": moved}, labels=["water_edge", "boat"])
    assert "Kept the labels of 1 frame" in run_import(correction)
    assert contents() == before
    run_import(correction, "--replace")
    assert entries("bay")["1.jpg"] == {"water_edges": [[[0, 45], [200, 45]]], "obstacles": []}
    assert entries("bay")["2.jpg"]["water_edges"] == DRAWN["water_edges"]
    assert (
        Path("set/replaced/001/bay/annotations.json").read_bytes() == before[Path("set/bay/annotations.json")]
    )
    run_stages()


def test_corrected_edges_leave_the_boxes_of_another_export():
    sources = write_cvat("edges.xml", {"1.jpg": EDGE}), write_cvat("boxes.xml", {"1.jpg": BOAT})
    run_import(write_scenes("bay", NAMES[:1]), *sources)
    write_cvat("edges.xml", {"1.jpg": polyline("shoreline", [(0, 45), (200, 45)])}, labels=["shoreline"])
    assert "no box at all" in run_import("edges.xml", "--replace")
    assert entries("bay") == {"1.jpg": DRAWN | {"water_edges": [[[0, 45], [200, 45]]]}}


def test_edges_in_one_folder_say_nothing_of_the_shore_in_another():
    for voyage, kind, label in (("bay", "line", "shoreline"), ("reef", "rectangle", "boat")):
        shape = {"label": label, "shape_type": kind, "points": [[0, 40], [200, 42]]}
        write(write_scenes(voyage, NAMES[:1]) / "1.json", {"shapes": [shape]})
    write("reef/via.json", {"_via_settings": {}})
    assert "Passed over reef/via.json" in run_import("bay", "reef")
    assert [path.parent.name for path in Path("set").glob("*/annotations.json")] == ["bay"]


def test_labels_never_land_on_a_frame_of_a_like_name():
    run_import(write_scenes("bay", ["11_2.jpg"]), write_video(Path("trip.avi"), [scene(0)], 2))
    for name in ("1_12.jpg", "frame_000000", "another-video/frame_000000"):
        with pytest.raises(InputError, match="there is no frame"):
            run_import(write_cvat("a.xml", {name: EDGE}))
    run_import("a.xml", "--voyage", "trip")
    assert list(entries("trip")) == ["trip_000000.jpg"]


def test_a_folder_or_the_option_sets_the_split_and_a_recordings_name_does_not():
    for folder in ("data/images/train", "data/val/images", "sea-test", "sea-test/AnnotationsVisualization"):
        write_scenes(folder, NAMES[:5])
    run_import("data", "sea-test")
    found = {path.parent.name: set(read_splits(path).values()) for path in Path("set").glob("*/frames.csv")}
    assert found == {"train": {"train"}, "val": {"val"}, "sea-test": {"train", "val"}}
    run_import("sea-test", "--split", "val")
    assert set(splits("sea-test").values()) == {"val"}


def test_splitting_anew_goes_by_the_labels_that_are_there():
    run_import(write_scenes("bay", NAMES))
    run_import(write_cvat("a.xml", dict.fromkeys(NAMES[:5], EDGE)))
    assert splits("bay")["5"] == "train"
    run_import("bay", "--split", "time")
    assert [splits("bay")[stem] for stem in "45"] == ["train", "val"]


def test_the_same_names_in_two_voyages_are_told_apart_or_asked_about():
    run_import(write_scenes("bay", NAMES))
    run_import(write_scenes("Île 2/images", NAMES), write_cvat("a.xml", {"1.jpg": EDGE}), "--split", "val")
    assert set(splits("Île 2").values()) == {"val"}
    with pytest.raises(InputError, match=r"could be bay/1 or Île 2/1. Say which with --voyage"):
        run_import("a.xml")
    run_import("a.xml", "--voyage", "bay")
    run_import(write_cvat("b.xml", {"bay/frames/2.jpg": EDGE, "C:\\trips\\Île 2\\3.jpg": EDGE}))
    assert (list(entries("bay")), list(entries("Île 2"))) == (["1.jpg", "2.jpg"], ["1.jpg", "3.jpg"])
    with pytest.raises(InputError, match="there is no frame 'reef/frames/4"):
        run_import(write_cvat("c.xml", {"reef/frames/4.jpg": EDGE}))
    with pytest.raises(InputError, match=r"bay exists, and .* is another recording"):
        run_import(write_scenes("june/bay", NAMES))


def test_near_copies_and_blank_frames_are_dropped_unless_they_have_labels():
    write_scenes("bay", NAMES[:3])
    for name in ("4.jpg", "5.jpg"):
        write_image(Path("bay", name), np.roll(read_image(Path("bay/1.jpg")), 2, axis=1) // 2)
    write_image(Path("bay/6.jpg"), np.zeros((100, 200, 3), np.uint8))
    run_import("bay")
    assert list(splits("bay")) == ["1", "2", "3"]
    run_import("bay", write_cvat("a.xml", {"5.jpg": EDGE}))
    assert list(splits("bay")) == ["1", "2", "3", "5"]


def test_a_near_copy_of_a_training_frame_is_not_for_validation():
    shutil.copyfile(write_scenes("bay", NAMES) / "1.jpg", "bay/10.jpg")
    run_import("bay", "--frames", "all")
    assert (splits("bay")["9"], splits("bay")["10"]) == ("val", "train")


def test_a_video_is_sampled_for_variety_and_gains_the_frames_that_were_labelled():
    images = [scene(number) // 4 for number in range(60)]
    images[40] = scene(40)  # the one bright view
    run_import(write_video(Path("trip.avi"), images, 2), "--frames", "3")
    assert "trip_000040" in (sampled := set(splits("trip")))
    assert len(sampled) == 3
    parts = box("", 10, 50, 30, 60, 'frame="7" keyframe="1"') + box("", 0, 0, 9, 9, 'frame="8" outside="1"')
    export = write("a.xml", f'<annotations><track label="boat">{parts}</track></annotations>')
    with pytest.raises(InputError, match="Give their images, video or bag in the same command"):
        run_import(export)
    run_import("trip.avi", export, "--no-shore")
    assert set(splits("trip")) == sampled | {"trip_000007"}
    assert entries("trip") == {"trip_000007.jpg": DRAWN | {"water_edges": []}}
    assert np.abs(read_image(Path("set/trip/frames/trip_000007.jpg")) - images[7].astype(int)).mean() < 4


def test_boxes_alone_never_teach_the_segmenter_that_there_is_no_shore():
    run_import(write_scenes("bay", NAMES), write_cvat("boxes.xml", {"1.jpg": BOAT, "2.jpg": BOAT}))
    assert not Path("set/bay/annotations.json").exists()
    run_import(write_cvat("edges.xml", {"1.jpg": EDGE}))
    assert entries("bay") == {"1.jpg": DRAWN}
    labels, _ = detector_labels()
    assert {name: frame.boxes.tolist() for name, frame in labels.items()} == {
        name: [[10, 50, 30, 60]] for name in ("bay/1", "bay/2")
    }
    run_import("bay", "boxes.xml", "edges.xml", out="at-once")
    assert Path("at-once/bay/annotations.json").read_text() == Path("set/bay/annotations.json").read_text()


@pytest.mark.parametrize(
    ("writer", "file"), [(coco_writer.write_coco, "p.json"), (cvat_writer.write_cvat, "p.xml")]
)
def test_proposals_stay_a_detectors_until_they_are_corrected(writer, file):
    run_import(write_scenes("bay", NAMES), write_cvat("a.xml", {"1.jpg": EDGE + BOAT}))
    found = FrameBoxes(np.array([[5.0, 6, 50, 60]]), np.array([1]), scores=np.array([0.4]))
    writer(Path(file), ["boat", "buoy"], {"bay/1": found, "bay/2": found}, detector_labels()[1])
    run_import(file, "--replace")
    labels, _ = detector_labels()
    assert (labels["bay/1"].scores, labels["bay/2"].classes.tolist()) == (None, [1])
    assert labels["bay/2"].scores == pytest.approx([0.4 if file == "p.json" else 1])
    run_import(write_cvat("b.xml", {"bay/frames/2.jpg": BOAT}))
    assert detector_labels()[0]["bay/2"].scores is None


def test_unmapped_labels_are_named_and_the_map_is_remembered():
    shore = polyline("Ufer", [(0, 0), (200, 0), (200, 42), (0, 40)], kind="polygon")
    shapes = shore + box("Boje", 1, 2, 30, 40) + box("Sea", 0, 50, 200, 100)
    arguments = write_scenes("bay", NAMES), write_cvat("a.xml", {"1.jpg": shapes})
    with pytest.raises(InputError, match=r"'Sea' \(box, 1x\)\n  'Ufer' \(area, 1x\)"):
        run_import(*arguments)
    run_import(*arguments, "--label", "ufer=land", "--label", "boje=buoy", "--label", "sea=ignore")
    run_import(write_cvat("b.xml", {"2.jpg": shapes}))
    expected = {
        "water_edges": [[[0, 40], [200, 42]]],
        "obstacles": [{"box": [1, 2, 30, 40], "label": "buoy"}],
    }
    assert entries("bay") == {"1.jpg": expected, "2.jpg": expected}


def test_labels_drawn_on_a_scaled_copy_are_scaled_and_on_a_cropped_one_refused():
    shapes = polyline("water edge", [(0, 80), (400, 84)]) + box("Boat", 60, 120, 20, 100)
    run_import(write_scenes("bay", NAMES), write_cvat("a.xml", {"1.jpg": shapes}, (400, 200)))
    assert entries("bay") == {"1.jpg": DRAWN}
    with pytest.raises(InputError, match="drawn on 100x200 pixels"):
        run_import(write_cvat("b.xml", {"2.jpg": EDGE}, (100, 200)))


def test_dense_masks_become_edges_and_boxes_and_only_validation_keeps_them():
    mask = np.ones((100, 200), np.uint8)
    mask[:30], mask[20:39, :120], mask[39:41, :120], mask[50:60, 10:30] = 2, 0, 4, 0
    mask[5:12, 150] = 0  # the top of a mast
    for name in NAMES:
        write_image(Path("truth", name.replace(".jpg", "m.png")), mask)
    run_import(write_scenes("bay", NAMES), "--masks", "truth")
    assert entries("bay")["1.jpg"] == {
        "water_edges": [[[0, 40], [120, 40]]],
        "obstacles": [{"box": [10, 50, 30, 60]}],
    }
    assert sorted(path.stem for path in Path("set/bay/masks").iterdir()) == ["10", "9"]


@pytest.mark.parametrize("killed", [False, True])
def test_an_import_that_stops_at_any_move_leaves_the_data_set_as_it_was(monkeypatch, killed):
    run_import(write_scenes("bay", NAMES[:2]), write_cvat("a.xml", {"1.jpg": EDGE}))
    write_cvat("b.xml", {"bay/1": EDGE + BOAT, "reef/1": EDGE})
    arguments, before, move = (
        (write_scenes("reef", NAMES[:2]), "b.xml", "--replace"),
        contents(),
        Path.replace,
    )
    for last in range(100):
        moves = iter(range(100))

        def stopping(path, target, moves=moves, last=last):
            if next(moves) == last:
                raise OSError("stopped")
            return move(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", stopping)
            if killed:
                patch.setattr(Transaction, "undo", lambda change: None)
                patch.setattr(shutil, "rmtree", lambda *_, **__: None)
            try:
                run_import(*arguments)
                break
            except OSError:
                pass
        if killed:
            if Path("set/.importing/journal.json").exists():
                with pytest.raises(InputError, match="was cut off"):
                    open_layout(Path("set"))
            with changing(Path("set")):
                pass  # the next import first takes it back
        assert contents() == before
    assert last > 5
    assert entries("bay") == {"1.jpg": DRAWN}


def test_bad_sources_are_named_and_nothing_is_written():
    write_scenes("bay", NAMES[:2])
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    write("laughs.xml", f'<!DOCTYPE annotations [<!ENTITY e0 "ha">{laughs}]><annotations>&e9;</annotations>')
    write("cut/1.jpg", "").write_bytes(Path("bay/1.jpg").read_bytes()[:2000])
    write("huge/1.bmp", "").write_bytes(
        b"BM" + np.array([0, 0, 54, 40, 10_000, 8500, 24 << 16 | 1, *[0] * 6], "<u4").tobytes()
    )
    write("nan.csv", "time,roll,pitch\n0,1,20\n1,NaN,2\n")
    for arguments, message in [
        (["bay", "laughs.xml"], "laughs.xml declares XML entities"),
        (["cut"], "1.jpg is not a readable image"),
        (["huge"], "1.bmp is over the limit of 80 megapixels"),
        (["bay", "--imu", "nan.csv", "--rate", "1", "--field-of-view", "60"], "line 3: roll 'NaN'"),
        (["bay", "--imu", "nan.csv", "--field-of-view", "60"], "Give --times TABLE, or --rate"),
        (["bay", "--imu", "nan.csv"], "Give --calibration or --field-of-view"),
        (["bay", "nan.csv"], "log goes after --imu"),
        (["bay", write_cvat("nan.xml", {"1.jpg": box("boat", 1, 2, "nan", 4)})], "not a number"),
    ]:
        with pytest.raises(InputError, match=message):
            run_import(*arguments)
        assert not Path("set").exists()
    with pytest.raises(InputError, match="neither empty nor a data set"):
        run_import("bay", out="cut")
    with changing(Path("set")), pytest.raises(InputError, match="Another import"):
        run_import("bay")


def test_frames_added_later_keep_the_clock_of_the_log():
    write("log.csv", "time,roll (deg),pitch\n" + "".join(f"{step / 4},0,0\n" for step in range(60)))
    write("times.csv", "File;Time (ms)\n" + "".join(f"{number}.jpg;{number}500\n" for number in range(1, 11)))
    sensors = "--times", "times.csv", "--imu", "log.csv", "--field-of-view", "60"
    run_import(write_scenes("bay", NAMES), *sensors, "--frames", "1")
    with pytest.raises(InputError, match="the same --times or --rate"):
        run_import("bay", "--frames", "all", "--rate", "1")
    assert "kept as they are" in run_import("bay", "--frames", "all", "--times", "times.csv")
    assert open_layout(Path("set")).horizon[0].times == {
        f"bay/{number}": number + 0.5 for number in range(1, 11)
    }
