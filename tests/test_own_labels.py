"""The evaluate stage on a data set's own annotations, on frames of 80x60 with a focal length of 40."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from seascaffold.datasets.classes import OBSTACLE, WATER, paint
from seascaffold.datasets.horizons import read_horizons, write_horizons
from seascaffold.datasets.images import write_image
from seascaffold.datasets.truth import View
from seascaffold.datasets.versioned import read_json
from seascaffold.evaluation.danger_zone import outline_danger_zone
from seascaffold.geometry.camera import Camera
from seascaffold.geometry.horizon import Horizon
from seascaffold.settings.data import NO_BENCHMARK
from stages import evaluate
from tests.tiny_dataset import below_row, run_stages, write_voyage

NEAR, FAR, FALSE = [10, 44, 20, 50], [30, 25, 36, 32], [60, 50, 70, 56]
ENTRY = {"water_edges": [[[0, 20], [80, 20]]], "obstacles": [{"box": NEAR}, {"box": FAR}]}


@pytest.fixture(autouse=True)
def _workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def voyage(name="bay", entry=ENTRY, blobs=([0, 0, 80, 20], NEAR, FALSE), roll=0, pitch=0):
    """Frame c is the validation frame. By default the shore and the near box are found."""
    folder = write_voyage(name=name)
    (folder / "annotations.json").write_text(
        json.dumps({"a.jpg": ENTRY} | ({} if entry is None else {"c": entry}))
    )
    (folder / "imu.csv").write_text("time,roll,pitch\n" + "".join(f"{t},{roll},{pitch}\n" for t in (1, 2, 3)))
    classes = np.full((60, 80), WATER)
    for x0, y0, x1, y1 in blobs:
        classes[y0:y1, x0:x1] = OBSTACLE
    write_image(Path(f"data/predictions/model/validation/{name}/c.png"), paint(classes))
    return folder


def score(danger_range=15, camera_height=1, prepare=run_stages):
    prepare()
    zone = SimpleNamespace(danger_range=danger_range, camera_height=camera_height)
    evaluate.main(
        SimpleNamespace(data=SimpleNamespace(benchmark=NO_BENCHMARK), evaluate=zone), "model", "mods"
    )
    return json.loads(Path("metrics/mods.json").read_text())


def stored(name="bay/c"):
    return read_json(Path("data/scores/model.json"))["details"][name]


def counts(metrics, zone=""):
    return [metrics[kind + zone] for kind in ("tp", "fp", "fn")]


def test_the_validation_frames_are_scored_in_total_and_by_voyage():
    voyage()
    voyage("open", entry={}, blobs=[])
    voyage("unreviewed", entry=None)
    metrics = score()
    assert (counts(metrics), counts(metrics, "_danger"), metrics["frames"]) == ([1, 1, 1], [1, 1, 0], 2)
    assert metrics["voyages"] == {
        "bay": {"frames": 1, "f1": 0.5, "f1_danger": 0.666667, "water_edge_error": 1},
        "open": {"frames": 1},
    }
    assert "accuracy" in metrics


def test_each_frames_findings_are_stored():
    voyage()
    score()
    frame = stored()
    assert (frame["image"], frame["size"]) == ("set/bay/frames/c.jpg", [80, 60])
    assert Path(frame["prediction"]).is_file()
    # The feet are 25, 25 and 7 px to the side of the centre, and 20, 26 and 2 px below it.
    assert [(each["kind"], each["box"], each["range"]) for each in frame["findings"]] == [
        ("tp", NEAR, round(np.hypot(25, 40) / 20, 1)),
        ("fp", FALSE, round(np.hypot(25, 40) / 26, 1)),
        ("fn", FAR, round(np.hypot(7, 40) / 2, 1)),
    ]
    assert frame["water_edges"] == [[[1, 20], [81, 20]]]
    assert {(0, 60), (80, 60)} < set(map(tuple, frame["danger_zone"]))
    assert min(y for _, y in frame["danger_zone"]) == pytest.approx(30 + 40 / 15, abs=1)


def test_the_zone_follows_its_settings():
    voyage()
    assert counts(score(danger_range=40), "_danger") == [1, 1, 1]
    assert counts(score(camera_height=8), "_danger") == [0, 1, 0]


def test_the_zone_follows_the_attitude_through_a_calibration_of_another_size():
    (voyage(roll=8, pitch=-10) / "calibration.yaml").write_text(
        "{width: 800, height: 600, field_of_view: 90}"
    )
    score()
    # The bow is down, so the camera looks down.
    view = View(Camera.from_field_of_view((80, 60), 90), roll=8, pitch=10)
    expected = outline_danger_zone(view, 15, 1).tolist()
    assert all(corner in expected for corner in stored()["danger_zone"])


def no_imu(folder):
    (folder / "imu.csv").unlink()


def no_calibration(folder):
    no_imu(folder)
    (folder / "calibration.yaml").unlink()
    write_image(folder / "horizons/c.png", below_row(30))


def horizon_out_of_view(folder):
    (folder / "calibration.yaml").write_text("{field_of_view: 90, mounting: {pitch: -50}}")


@pytest.mark.parametrize("remove", [no_imu, no_calibration, horizon_out_of_view])
def test_a_frame_that_cannot_be_placed_has_no_danger_zone(remove, capsys):
    remove(voyage())
    metrics = score()
    assert counts(metrics) == [1, 1, 1]
    assert [key for key in metrics if "danger" in key] == ["frames_danger"]
    assert stored()["danger_zone"] is stored()["findings"][0]["range"] is None
    assert "0 of 1 annotated" in capsys.readouterr().out

    voyage("placed")
    metrics = score()
    assert (counts(metrics), counts(metrics, "_danger"), metrics["frames_danger"]) == (
        [2, 2, 2],
        [1, 1, 0],
        1,
    )


def test_an_estimated_horizon_gives_no_danger_zone():
    def estimate():
        run_stages()
        path = Path("data/horizon.json")
        write_horizons(path, {k: Horizon(v.heights, v.band, True) for k, v in read_horizons(path).items()})

    voyage()
    assert score(prepare=estimate)["frames_danger"] == 0


def test_the_hull_is_not_judged():
    write_image(voyage() / "hull.png", below_row(100, (160, 120)))
    assert counts(score()) == [1, 0, 1]


def test_without_annotated_validation_frames_only_iou_is_left(capsys):
    voyage(entry=None)
    assert {"miou", "f1", "tp"} & set(score()) == {"miou"}
    assert "No validation frame is annotated" in capsys.readouterr().out


def test_an_arc_that_the_lens_model_folds_into_the_frame_is_left_out():
    camera = Camera(
        (400, 300), np.array([[400, 0, 200], [0, 400, 150], [0, 0, 1]]), np.array([-0.45, 0, 0, 0])
    )
    official, own = (outline_danger_zone(View(camera, 0, 0, kind), 15, 1) for kind in (True, False))
    assert (np.diff(official[:, 0]) < 0).any()
    assert (np.diff(own[:, 0]) >= 0).all()
    assert len(own) > 50
