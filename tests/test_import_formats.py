"""Each annotation format, against coordinates worked out by hand or read from real files."""

from pathlib import Path

import numpy as np
import pytest

from seascaffold.errors import InputError
from seascaffold.importing.formats.exports import read_exports
from seascaffold.importing.labels import lower_outline
from tests.importing import box, entries, polyline, run_import, write, write_cvat, write_scenes
from tests.shared_data import DATA, needs_real_data

BOAT = {"box": [20, 50, 60, 70], "label": "boat"}


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sheets_of(file):
    (export,) = read_exports([(Path(file), Path(file).stem)])
    return export.sheets


def outline(sheet):
    """Each shape's kind, label and upright box."""
    return [
        (shape.kind, shape.label, *np.round([*shape.points.min(axis=0), *shape.points.max(axis=0)], 2))
        for shape in sheet.shapes
    ]


def studio_task(image, *annotations):
    size = {"original_width": 400, "original_height": 200}
    return {
        "data": {"image": image},
        "annotations": [more | {"result": [size | {"value": value}]} for value, more in annotations],
    }


RECTANGLE = {"x": 10, "y": 50, "width": 20, "height": 20, "rectanglelabels": ["Boat"]}
UPLOAD = "/data/upload/3/0a1b2c3d-n%C3%A9_1.jpg"
VOC_BOX = "<bndbox><xmin>20</xmin><ymin>50</ymin><xmax>60</xmax><ymax>70</ymax></bndbox>"
COCO = {"images": [{"id": 7, "file_name": "né 1.JPG", "width": 0}], "categories": [{"id": 3, "name": "boat"}]}
IN_COCO = {"image_id": 7, "category_id": 3}


@pytest.mark.parametrize(
    "files",
    [
        {
            "né 1.json": {
                "imagePath": "..\\old.jpg",
                "shapes": [{"label": "boat", "points": [[60, 70], [20, 50]]}],
            }
        },
        {"a.json": [studio_task(UPLOAD, (RECTANGLE, {}))]},
        {"a.json": [studio_task("/data/local-files/?d=bay/n%C3%A9%201.jpg", (RECTANGLE, {}))]},
        {
            "a.json": [
                {
                    "image": UPLOAD,
                    "id": 1,
                    "label": [RECTANGLE | {"original_width": 200, "original_height": 100}],
                }
            ]
        },
        {"a.json": [{"data": {"image": UPLOAD}, "annotations": [{"result": [{"value": RECTANGLE}]}]}]},
        {
            "a.json": [
                {"image": UPLOAD, "id": 1, "box": [RECTANGLE | {"rectanglelabels": []}], "label": [RECTANGLE]}
            ]
        },
        {
            "a.json": COCO
            | {"annotations": [IN_COCO | {"bbox": [0] * 4, "segmentation": [20, 50, 60, 55, 30, 70]}]}
        },
        {
            "né 1.xml": "<annotation><object><name>boat</name><bndbox><xmin>30</xmin><ymin>40</ymin>"
            "<xmax>50</xmax><ymax>80</ymax></bndbox><attributes><attribute><name>rotation</name>"
            "<value>90.0</value></attribute></attributes></object></annotation>"
        },
        {"a.json": COCO | {"annotations": [IN_COCO | {"bbox": [20, 50, 40, 20]}]}},
        {"a.json": COCO | {"annotations": [IN_COCO | {"segmentation": [[20, 50, 60, 55, 30, 70]]}]}},
        {
            "b.xml": "<annotation><filename>C:\\x\\né 1.jpg</filename><object><name>boat</name>"
            f"<part><name>mast</name>{VOC_BOX.replace('20', '40')}</part>{VOC_BOX}</object></annotation>"
        },
        {"labels/né 1.txt": "1 0.2 0.6 0.2 0.2\r\n\r\n", "data.yaml": "names: [buoy, boat]"},
        {"labels/né 1.txt": "4 0.1 0.5 0.3 0.55 0.15 0.7", "data.yaml": "names:\n  4: boat"},
        {"né 1.txt": "1 0,2 0,6 0,2 0,2", "classes.txt": "buoy\nboat\n"},
    ],
)
def test_every_format_gives_the_same_box(files):
    for name, content in files.items():
        write(Path("export", name), content)
    run_import(write_scenes("bay", ["né 1.jpg", "other.jpg"]), "export", "--no-shore")
    assert entries("bay") == {"né 1.jpg": {"water_edges": [], "obstacles": [BOAT]}}


def test_scenery_in_coco_and_yolo_is_no_obstacle():
    names = [{"id": number, "name": name} for number, name in enumerate(["boat", "water", "shore"])]
    annotations = [
        {"category_id": 0, "bbox": [20, 50, 40, 20], "iscrowd": 1},
        {"category_id": 1, "bbox": [0, 40, 200, 60], "iscrowd": 1, "segmentation": {"counts": [1]}},
        {"category_id": 2, "bbox": [0, 0, 200, 42], "segmentation": [[0, 0, 200, 0, 200, 42, 0, 40]]},
    ]
    write("bay/a.json", COCO | {"categories": names, "annotations": [IN_COCO | each for each in annotations]})
    write("bay/2.txt", "0 0 0 1 0 1 0.42 0 0.4")
    write("bay/data.yaml", "names: [shore]")
    run_import(write_scenes("bay", ["né 1.jpg", "2.jpg"]), "--label", "water=ignore", "--label", "shore=land")
    shore = {"water_edges": [[[0, 40], [200, 42]]], "obstacles": []}
    assert entries("bay") == {"2.jpg": shore, "né 1.jpg": shore | {"obstacles": [{"box": BOAT["box"]}]}}


def test_yolo_poses_are_not_taken_for_polygons():
    write("data.yaml", "kpt_shape: [1, 2]\nnames: [boat]")
    with pytest.raises(InputError, match="for poses"):
        sheets_of(write("1.txt", "0 0.5 0.5 0.1 0.1 0.5 0.5"))


def test_turned_and_round_shapes_get_the_upright_box_around_them():
    shapes = box("a", 20, 50, 60, 70, 'rotation="90"')
    shapes += '<ellipse label="b" cx="50" cy="40" rx="20" ry="5" rotation="90"/>'
    shapes += '<mask label="c" rle="1, 5" left="3" top="4" width="2" height="3"/>'
    (sheet,) = sheets_of(write_cvat("a.xml", {"1.jpg": shapes}))
    assert outline(sheet) == [
        ("box", "a", 30, 40, 50, 80),
        ("box", "b", 45, 20, 55, 60),
        ("area", "c", 3, 4, 5, 7),
    ]
    # 80 by 40 pixels, swung down about (40, 100).
    (sheet,) = sheets_of(write("a.json", [studio_task("1.jpg", (RECTANGLE | {"rotation": 90}, {}))]))
    assert outline(sheet) == [("box", "Boat", 0, 100, 40, 180)]


def test_a_tasks_latest_annotation_counts_and_a_skipped_task_is_unreviewed():
    edge = {"vertices": [{"x": 0, "y": 40}, {"x": 100, "y": 45}], "vectorlabels": ["shore"]}
    annotations = [(edge, {"updated_at": "2025-02"}), (RECTANGLE, {"updated_at": "2025-01"})]
    skipped = RECTANGLE, {"updated_at": "2025-03", "was_cancelled": True}
    tasks = [studio_task("1.jpg", *annotations, skipped), studio_task("2.jpg", skipped), studio_task("3.jpg")]
    assert list(map(outline, sheets_of(write("a.json", tasks)))) == [[("line", "shore", 0, 80, 400, 90)]]


def test_a_track_is_interpolated_onto_other_keyframes_until_it_goes_outside():
    boat = box("", 0, 0, 10, 10, 'frame="0"') + box("", 40, 0, 50, 10, 'frame="4" outside="0"')
    boat += box("", 40, 0, 50, 10, 'frame="5" keyframe="0"') + box("", 0, 0, 1, 1, 'frame="6" outside="1"')
    tracks = [f'<track label="boat">{boat}</track>']
    tracks += [f'<track label="e">{polyline("", [(0, 1), (2, 3)], f"frame={at!r}")}</track>' for at in "17"]
    sheets = sheets_of(write("a.xml", f"<annotations>{''.join(tracks)}</annotations>"))
    edge = ("line", "e", 0, 1, 2, 3)
    assert {sheet.names[0]: outline(sheet) for sheet in sheets} == {
        "frame_000000": [("box", "boat", 0, 0, 10, 10)],
        "frame_000001": [("box", "boat", 10, 0, 20, 10), edge],
        "frame_000004": [("box", "boat", 40, 0, 50, 10)],
        "frame_000007": [edge],
    }


@pytest.mark.parametrize("start", range(5))
@pytest.mark.parametrize("way", [1, -1])
def test_a_polygons_lower_outline_is_the_same_however_it_was_drawn(start, way):
    polygon = np.roll([[0, 0], [9, 0], [9, 5], [4, 3], [0, 6]], start, axis=0)[::way]
    assert lower_outline(polygon).tolist() == [[0, 6], [4, 3], [9, 5]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "0 20 50 40 20", "line 1 is not a class and then fractions"),
        ("a.xml", '<annotations><image name="a"><box label="b"/></image></annotations>', "'xtl' is missing"),
        ("a.xml", "<annotations><image", "not valid XML"),
        ("a.json", [studio_task("1.jpg", ({"rle": [0]}, {}))], "brush strokes"),
    ],
)
def test_what_cannot_be_read_is_named(name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        sheets_of(write(name, content))


@needs_real_data
@pytest.mark.parametrize(
    ("file", "name", "count", "first"),
    [
        ("cvat/cvat_ai_2025_job_export.xml", "00 (1).png", 3, ("box", "Cars", 260.01, 517.57, 629.31, 765.4)),
        ("cvat/datumaro_for_images.xml", "img0.jpg", 3, ("box", "label1", 0, 2, 4, 4)),
        ("cvat/datumaro_for_video.xml", "t/frame_000010", 3, ("box", "II", 3, 4, 10, 5)),
        ("coco/boats_buoys_handwritten.json", "image_002.jpg", 1, ("box", "boat", 100, 120, 400, 300)),
        ("coco/datumaro_instances_val.json", "b.jpg", 2, ("box", "a", 0, 0, 1, 2)),
        ("labelme/primitives.json", "primitives.jpg", 8, ("box", "rectangle", 32, 35, 132, 135)),
        (
            "label-studio/polygons.json",
            "000000000025.jpg",
            1,
            ("area", "Airplane", 384, 63.37, 578.94, 356.76),
        ),
        (
            "label-studio/rectangles.json",
            "/image1",
            2,
            ("box", "parasites", 1060.84, 2009.47, 1167.94, 2136.98),
        ),
        ("voc/labelme2voc_2011_000006.xml", "2011_000006.jpg", 4, ("box", "person", 91, 107, 240, 330)),
        (
            "voc/shore_livecams_labelimg.xml",
            "shore_livecams_labelimg",
            1,
            ("box", "sea", 1454, 619, 1463, 625),
        ),
        ("yolo/roboflow_buoy_label.txt", "roboflow_buoy_label", 44, ("box", "red_buoy", 0.18, 0.91, 0.25, 1)),
    ],
)
def test_real_exports(file, name, count, first):
    sheet = sheets_of(DATA / "formats" / file)[0]
    assert name in sheet.names
    assert (len(sheet.shapes), outline(sheet)[0]) == (count, first)


@needs_real_data
def test_a_real_turned_rectangle():
    # From (62.91, 611.00), sides of 113.70 and 62.46 pixels, at 31.67° anticlockwise.
    sheet = sheets_of(DATA / "formats/label-studio/rotated_rectangles.json")[0]
    assert outline(sheet)[0][2:] == pytest.approx((62.91, 551.31, 192.47, 664.16), abs=0.02)
