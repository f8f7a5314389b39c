"""The `check` command, and the stages that apply its rules, on a rendered data set."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from seascaffold.checking.findings import Kind
from seascaffold.cli import app
from seascaffold.datasets.demo.write import write_demo
from seascaffold.datasets.images import read_image, write_image
from seascaffold.errors import InputError
from seascaffold.settings.params import read_params
from seascaffold.workspace.presets import overlay
from stages import annotations, boxes, check, check_boxes, frames, horizon, inventory, survey
from tests.pipeline_graph import ROOT, declared_stages
from tests.tiny_dataset import edit

SET = Path("set")
FIRST, LAST = SET / "voyage-00", SET / "voyage-01"


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rendered")
    write_demo(
        folder / SET, folder / "b", seed=1, size=(192, 128), voyages=2, frames_per_voyage=10, test_sequences=0
    )
    for masks in folder.glob("set/*/masks/*"):
        masks.write_text("never opened")
    return folder / SET


@pytest.fixture(autouse=True)
def workspace(rendered, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(rendered, SET)
    write_params()


def write_params(**values):
    values |= {"data": {"dataset": "set"}, "frames": {"width": 64, "height": 64}}
    Path("params.yaml").write_bytes(overlay((ROOT / "params.yaml").read_bytes(), values))


def run_check(*options):
    """The exit code, the text and the problems."""
    result = CliRunner().invoke(app, ["check", "set", "--out", "out", *options], catch_exceptions=False)
    return result.exit_code, result.stdout, json.loads(Path("out/report.json").read_text())["problems"]


def run_stages(*stages):
    params = read_params(Path("params.yaml"))
    for stage in stages or (inventory, frames, survey, annotations, horizon, check, boxes, check_boxes):
        stage.main(params)


def of_kind(problems, kind):
    return [problem for problem in problems if problem["kind"] == kind]


def change_log(change, unit=""):
    log = change(np.loadtxt(FIRST / "imu.csv", delimiter=",", skiprows=1)[:, :3])
    np.savetxt(FIRST / "imu.csv", log, "%.6f", ",", header=f"time,roll{unit},pitch{unit}", comments="")


def change_entries(change, voyage=FIRST):
    entries = json.loads((voyage / "annotations.json").read_text())
    change(entries)
    (voyage / "annotations.json").write_text(json.dumps(entries))


def test_sound_data_passes_and_is_left_alone(rendered):
    code, text, problems = run_check()
    assert (code, problems) == (0, [])
    assert "10 training, 10 validation, 0 flagged" in text
    assert len(list(SET.rglob("*"))) == len(list(rendered.rglob("*")))
    with pytest.raises(InputError, match="inside the data set"):
        run_check("--out", "set/pictures")


@pytest.mark.parametrize(
    ("change", "unit", "advice"),
    [
        (lambda log: log[:, [0, 2, 1]], "", "if you swap roll and pitch"),
        (lambda log: log * (1, -1, 1), "", "if you negate roll"),
        (lambda log: log * (1, 1, -1), "", "if you negate pitch"),
        (lambda log: log * (1, np.pi / 180, np.pi / 180), "", "'roll (rad)' and so on"),
        (lambda log: log * (1, 0.5, 0.5), " (rad)", "if its angles are degrees, head them so"),
    ],
)
def test_another_convention_is_named(change, unit, advice):
    change_log(change, unit)
    code, _, problems = run_check()
    (problem,) = of_kind(problems, "imu_axes")
    assert (code, problem["severity"]) == (1, "error")
    assert problem["detail"].startswith(str(FIRST / "imu.csv"))
    assert problem["detail"].endswith(advice)
    assert read_image(Path("out", problem["picture"])).shape[1] > 700


def test_without_water_edges_the_images_tell_the_convention():
    change_entries(lambda entries: [entry.pop("water_edges") for entry in entries.values()])
    change_log(lambda log: log * (1, 1, -1))
    assert run_check()[2][0]["detail"].endswith("if you negate pitch")


def test_the_stage_stops_where_the_command_does_until_it_is_accepted():
    change_log(lambda log: log * (1, -1, 1))
    errors = [problem for problem in run_check()[2] if problem["severity"] == "error"]
    with pytest.raises(InputError, match=r"check\.accept") as stopped:
        run_stages()
    assert f"{errors[0]['frame']}: {errors[0]['detail']}" in str(stopped.value)
    assert not Path("data/check").exists()

    write_params(check={"accept": sorted({problem["kind"] for problem in errors})})
    run_stages(check)
    assert run_check("--params", "params.yaml")[0] == 0


def test_sloppy_labels_stop_nothing_and_correcting_them_needs_no_image():
    run_stages()
    passed = {path: path.read_bytes() for path in Path("data/check").iterdir()}
    rng = np.random.default_rng(0)

    def roughen(entries):
        for entry in entries.values():
            edges = [
                np.array(edge)[np.linspace(0, len(edge) - 1, 8).astype(int)] for edge in entry["water_edges"]
            ]
            entry["water_edges"] = [(edge + rng.normal(0, 0.75, edge.shape)).tolist() for edge in edges]
            entry["obstacles"] = [each for each in entry["obstacles"] if rng.random() > 0.1]

    change_entries(roughen)
    change_log(lambda log: log + np.array([0, 0, 1]))
    run_stages(inventory)
    for images in SET.glob("*/frames"):
        shutil.rmtree(images)
    run_stages(annotations, horizon, check, boxes, check_boxes)
    assert {path: path.read_bytes() for path in passed} == passed


def test_gaps_warn_and_name_their_frames():
    change_log(lambda log: log[(abs(log[:, 0] - 6) > 1) & (abs(log[:, 0] - 13.5) > 0.5) & (log[:, 0] < 29)])
    code, _, problems = run_check()
    gaps = {problem["frame"]: problem["detail"] for problem in of_kind(problems, "imu_gap")}
    assert code == 0
    assert list(gaps) == ["voyage-00/0001", "voyage-00/0009", "voyage-00/0003"]
    assert gaps["voyage-00/0001"].endswith("no row from 4.96 to 7.04 s")
    assert gaps["voyage-00/0009"].endswith("ends 1.03 s before this frame")
    assert gaps["voyage-00/0003"].endswith("no frame falls there")


def test_copies_across_splits_stop_both():
    shutil.copy(FIRST / "frames/0002.jpg", LAST / "frames/0000.jpg")
    write_image(LAST / "frames/0001.jpg", read_image(FIRST / "frames/0005.jpg") // 2)
    code, text, _ = run_check()
    assert code == 1
    assert "voyage-01/0000: the same file as voyage-00/0002" in text
    assert "voyage-01/0001: a near copy of voyage-00/0005" in text
    with pytest.raises(InputError, match="near copy of voyage-00/0005"):
        run_stages()


def test_a_stray_label_is_rare_before_init_and_unmapped_after():
    change_entries(lambda entries: entries["0003.jpg"]["obstacles"][0].update(label="Boje"))
    change_entries(lambda entries: entries.pop("0004.jpg"), LAST)
    code, _, problems = run_check()
    assert code == 0
    assert {(problem["kind"], problem["frame"]) for problem in problems} == {
        ("rare_label", "voyage-00/0003"),
        ("unreviewed", "voyage-01/0004"),
    }
    code, _, problems = run_check("--params", "params.yaml")
    assert (code, problems[0]["kind"], problems[0]["frame"]) == (1, "unmapped_label", "voyage-00/0003")


def test_every_unusable_file_is_listed():
    edit(FIRST / "imu.csv", "roll", "heel")
    edit(LAST / "annotations.json", "0001.jpg", "0099.jpg")
    code, _, problems = run_check()
    assert (code, len(of_kind(problems, "unreadable"))) == (1, 2)
    assert not of_kind(problems, "unreviewed")
    for name in ("0001", "0007"):
        (LAST / f"frames/{name}.jpg").write_bytes(b"\xff\xd8\xff")
    assert {problem["frame"] for problem in run_check()[2]} == {"voyage-01/0001", "voyage-01/0007"}


def test_a_validation_split_without_annotations_warns():
    (LAST / "annotations.json").unlink()
    code, text, _ = run_check()
    assert code == 0
    assert "all 10 annotated frames are for training" in text


def test_no_labels_at_all_is_an_error():
    (FIRST / "annotations.json").unlink()
    (SET / "checked.txt").unlink()
    code, text, _ = run_check()
    assert code == 1
    assert "No training frame has" in text


def test_every_training_waits_for_its_check():
    stages = declared_stages()
    assert "data/check/frames.json" in set(stages["partial_labels"]["deps"]) & set(
        stages["check_boxes"]["deps"]
    )
    assert "data/check/boxes.json" in set(stages["blend"]["deps"]) & set(stages["stand_in"]["deps"])


def test_the_manual_has_every_kind():
    manual = (ROOT / "docs/check.md").read_text()
    assert [kind.name for kind in Kind if f"`{kind.name}`" not in manual] == []
