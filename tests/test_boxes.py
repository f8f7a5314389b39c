import json
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.box_reader import collect_boxes
from seascaffold.datasets.boxes import IGNORED, FrameBoxes, read_boxes
from seascaffold.datasets.coco_writer import write_coco
from seascaffold.datasets.cvat_writer import write_cvat
from seascaffold.datasets.description import describe_labels
from seascaffold.datasets.images import write_image
from seascaffold.datasets.index import FrameInfo, read_index
from seascaffold.datasets.layouts.names import FrameNames
from seascaffold.datasets.layouts.recognise import open_layout
from seascaffold.errors import InputError
from stages import annotations, boxes, frames, inventory
from tests.shared_data import DATA, needs_real_data
from tests.tiny_dataset import edit, noise, run_stages, write_slr, write_voyage

SET, CLASSES = Path("set"), ["boat", "buoy"]
BOAT = {"category_id": 1, "bbox": [10, 35, 5, 4]}


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def coco_file(name, images):
    """`images` maps a file name to its annotations."""
    document = {
        "categories": [{"id": 1, "name": " Boat"}, {"id": 7, "name": "buoy"}, {"id": 8, "name": "kayak"}],
        "images": [{"id": file, "file_name": file, "width": 80, "height": 60} for file in images],
        "annotations": [{"image_id": file} | each for file, drawn in images.items() for each in drawn],
    }
    (SET / name).parent.mkdir(exist_ok=True)
    (SET / name).write_text(json.dumps(document))


def write_coco_set(*drawn):
    """Frames a (train), b (unlabelled) and c (val)."""
    for seed, stem in enumerate("abc"):
        write_image(SET / f"images/{stem}.jpg", noise(seed))
    coco_file("train_boxes.json", {"a.jpg": drawn or [BOAT]})
    coco_file("val_boxes.json", {"c.jpg": []})


def labelled(classes=CLASSES, background=()):
    run_stages(inventory, frames)
    boxes.main(SimpleNamespace(boxes=SimpleNamespace(classes=classes, background=background)))
    return read_boxes(Path("data/boxes.json"))[1]


def plain(frame):
    return frame.boxes.tolist(), frame.classes.tolist(), None if frame.scores is None else list(frame.scores)


def test_the_coco_layout_has_unlabelled_frames_and_no_weak_annotations():
    write_coco_set()
    found = labelled()
    assert {name: plain(frame) for name, frame in found.items()} == {
        "a": ([[10, 35, 15, 39]], [0], None),
        "c": ([], [], None),
    }
    assert [info.split for info in read_index(Path("data/frames.json")).values()] == ["train", "train", "val"]
    run_stages(annotations)
    assert read_annotations(Path("data/annotations.json")) == {}


def test_the_slr_layout_needs_no_weak_annotations_and_leaves_out_unlisted_images():
    (write_slr() / "weak_annotations.json").unlink()
    coco_file("train_boxes.json", {"0001.jpg": [BOAT], "0003.jpg": [BOAT]})
    coco_file("val_boxes.json", {"0002.jpg": []})
    assert list(labelled()) == ["0001", "0002"]


def test_a_voyage_gives_labels_only_if_it_has_any():
    edit(write_voyage() / "annotations.json", '"boat"}', '"BUOY "}, {"box": [1, 2, 3, 4]}')
    edit(write_voyage(name="cove") / "annotations.json", ', "label": "boat"', "")
    found = {name: frame.classes.tolist() for name, frame in labelled().items()}
    assert found == {"bay/a": [1, IGNORED], "bay/c": []}


def test_crowds_are_ignored_background_is_dropped_and_unknown_labels_are_listed():
    write_coco_set(BOAT | {"iscrowd": 1}, BOAT | {"category_id": 8}, BOAT | {"category_id": "7"})
    assert labelled(background=["Kayak"])["a"].classes.tolist() == [IGNORED, 1]
    with pytest.raises(InputError, match=r"(?s)boxes.classes.*boxes.background.*'buoy'.*'kayak', first on a"):
        labelled(["boat"])
    with pytest.raises(InputError, match="'Boat' is blank, or twice"):
        labelled(background=["Boat"])


def test_boxes_are_put_right_and_a_turned_box_is_enclosed():
    turned = {"bbox": [20, 20, 10, 4], "attributes": {"occluded": False, "rotation": 90.0}}
    write_coco_set(BOAT | {"bbox": [85, 50, -15, 0]}, BOAT | turned)
    edit(SET / "train_boxes.json", '"width": 80, "height": 60', '"width": 0, "height": 0')
    assert labelled()["a"].boxes.tolist() == [[70, 50, 80, 51], [23, 17, 27, 27]]


def test_proposals_fill_only_unlabelled_training_frames_until_they_are_corrected():
    write_coco_set()
    proposed = [BOAT | {"category_id": 7, "score": 0.5}]
    coco_file("boxes/round1.json", dict.fromkeys(["a.jpg", "b.jpg", "c.jpg"], proposed))
    assert [plain(frame)[1:] for frame in labelled().values()] == [([0], None), ([1], [0.5]), ([], None)]
    coco_file("boxes/round2.json", {"a.jpg": proposed, "b.jpg": []})
    assert plain(labelled()["b"]) == ([], [], [])
    coco_file("boxes/corrected.json", {"b.jpg": [BOAT]})
    assert plain(labelled()["b"])[1:] == ([0], None)
    coco_file("boxes/other.json", {"b.jpg": []})
    with pytest.raises(InputError, match=r"b is labelled in both .*corrected.json and .*other.json"):
        labelled()


def test_an_unlabelled_validation_frame_takes_no_proposal():
    edit(write_voyage() / "annotations.json", ', "c.jpg": {}', "")
    coco_file("boxes/proposals.json", {"c.jpg": [BOAT | {"score": 0.5}]})
    assert list(labelled()) == ["bay/a"]


@pytest.mark.parametrize("text", ["a\nc", '\ufeff# sure\r\n\r\n "images\\a.JPG";\r\nc.jpg\r\na\r\n'])
def test_only_training_frames_are_checked(text):
    write_coco_set()
    (SET / "checked.txt").write_bytes(text.encode())
    assert {name: frame.checked for name, frame in labelled().items()} == {"a": True, "c": False}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("checked.txt", "a", "a\nx", "line 2: there is no frame 'x'"),
        ("checked.txt", "a", "b", "line 1: b has no labels"),
        ("val_boxes.json", "c.jpg", "a.jpg", "a is in both"),
        ("val_boxes.json", "c.jpg", "x.jpg", "no frame 'x.jpg'"),
        ("val_boxes.json", "60}", '60}, {"id": 2, "file_name": "c"}', "second image for c"),
        ("val_boxes.json", '"annotations"', '"notes"', "annotations: missing"),
        ("train_boxes.json", "80", "160", "160x60 pixels, and the upright image has 80x60"),
        ("train_boxes.json", '"image_id": "a.jpg"', '"image_id": 5', "no image has the id 5"),
        ("train_boxes.json", '"category_id": 1', '"category_id": 5', "no category has the id 5"),
        ("train_boxes.json", '"id": 7', '"id": "1"', "two categories have the id 1"),
        ("train_boxes.json", "10, 35, 5, 4", "0.1, 0.5, 0.1, 0.1", "fractions"),
        ("train_boxes.json", "10, 35, 5, 4", "10, 35, 150, 4", "larger image"),
        ("train_boxes.json", "10, 35, 5, 4", "1e308, 35, 1e308, 4", "outside the image"),
    ],
)
def test_a_mistake_is_named(file, old, new, message):
    write_coco_set()
    (SET / "checked.txt").write_text("a")
    edit(SET / file, old, new)
    with pytest.raises(InputError, match=message):
        labelled()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("bay/a", "bay/a"),
        ("C:\\sets\\cove\\frames\\a.JPG", "cove/a"),
        ("images/b.png", "bay/b"),
        ("a.jpg", "could be bay/a or cove/a"),
        ("cove/b.jpg", "no frame"),
        ("lake/frames/b.jpg", "no frame"),
    ],
)
def test_folders_tell_frames_apart(written, expected):
    names = FrameNames(["bay/a", "bay/b", "cove/a"])
    if " " in expected:
        with pytest.raises(InputError, match=expected):
            names.find(written, "file")
    else:
        assert names.find(written, "file") == expected


def test_images_may_lie_in_folders():
    write_coco_set()
    write_image(SET / "images/day 2/a.jpg", noise(9))
    coco_file("val_boxes.json", {"D:\\images\\day 2\\a.jpg": [BOAT]})
    found = labelled()
    write_coco(Path("out.json"), CLASSES, found, read_index(Path("data/frames.json")))
    written = json.loads(Path("out.json").read_text())["images"]
    assert [image["file_name"] for image in written] == ["a.jpg", "day 2/a.jpg"]


def test_labels_are_described():
    write_coco_set(BOAT | {"category_id": 7}, BOAT, BOAT | {"category_id": 8, "iscrowd": 1})
    (SET / "checked.txt").write_text("# none yet\n")
    assert describe_labels(open_layout(SET)) == (False, ["Boat", "buoy"], False)
    write_voyage(Path("own"))
    Path("own/checked.txt").write_text("a\n")
    assert describe_labels(open_layout(Path("own"))) == (True, ["boat"], True)
    assert describe_labels(open_layout(write_slr(Path("slr")))) == (True, [], False)


@pytest.mark.parametrize("scores", [None, np.array([0.25, 0.9])])
@pytest.mark.parametrize("count", [0, 2])
def test_a_written_coco_file_reads_back_unchanged(scores, count):
    write_voyage(), write_voyage(name="cove")
    labelled()
    corners, classes = np.array([[1.1, 2.2, 30.3, 40.4], [0, 0, 80, 60]]), np.array([1, IGNORED])
    written = {
        name: FrameBoxes(corners[:n], classes[:n], scores=None if scores is None else scores[:n])
        for name, n in (("bay/b", count), ("cove/b", 0))
    }
    write_coco(SET / "boxes/new.json", CLASSES, written, read_index(Path("data/frames.json")))
    found = labelled()
    assert [plain(found[name]) for name in written] == [plain(frame) for frame in written.values()]


def test_the_cvat_file_keeps_markup_as_text():
    label, stem = '<b>"boat" & co</b>', "<a>&"
    index = {
        f"bay/{name}": FrameInfo("train", (80, 60), SET / f"bay/frames/{name}.jpg", "")
        for name in ("z", stem)
    }
    frame = FrameBoxes(np.array([[1, 2, 3.456, 4], [5, 6, 7, 8]]), np.array([1, IGNORED]), scores=np.ones(2))
    write_cvat(Path("out/boxes.xml"), ["buoy", label], dict.fromkeys(index, frame), index)
    root = ElementTree.parse("out/boxes.xml").getroot()
    assert [name.text for name in root.iterfind("meta/task/labels/label/name")] == ["buoy", label]
    image = root.find("image")
    assert image.attrib == {"id": "0", "name": f"bay/frames/{stem}.jpg", "width": "80", "height": "60"}
    corners = {"xtl": "1.00", "ytl": "2.00", "xbr": "3.46", "ybr": "4.00"}
    assert [box.attrib for box in image] == [
        corners | {"label": label, "source": "auto", "occluded": "0", "z_order": "0"}
    ]


@needs_real_data
@pytest.mark.parametrize(
    ("name", "size", "counts"), [("mastr", (512, 384), [42, 1168, 736]), ("coral", (1920, 1080), [0, 342])]
)
def test_real_data_keeps_every_box(name, size, counts):
    sources = open_layout(DATA / name)
    index = {name: FrameInfo(split, size, Path(), "") for name, split in sources.frames[0].splits.items()}
    found = collect_boxes(sources.boxes, index, CLASSES, [])
    assert list(found) == list(index)
    assert np.bincount(np.hstack([frame.classes for frame in found.values()]) + 1).tolist() == counts
