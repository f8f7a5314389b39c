"""`seascaffold inspect` and `Artifacts`, on what real stages wrote."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import h5py
import numpy as np
import pytest
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.coco_writer import write_coco
from seascaffold.errors import InputError
from seascaffold.importing.options import Options
from seascaffold.importing.run import import_sources
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.features import FeatureFile, Features, write_features
from seascaffold.scaffolding.labels import LabelFile, Labels, write_labels
from seascaffold.scaffolding.pseudo_labels import class_probability, pseudo_labels
from seascaffold.settings.params import read_params
from seascaffold.workspace.artifacts import Artifacts
from tests.pipeline_graph import ROOT
from tests.tiny_dataset import ENTRY, edit, run_stages, write_voyage

TRAINING, VALIDATION = "voyage-00/0001", "voyage-02/0000"


def inspect(*arguments):
    result = CliRunner().invoke(app, ["inspect", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def read_script(path):
    return json.loads(Path("inspection", path).read_text().partition("(")[2][:-3])


def layers_by_frame():
    frames = [read_script(f"frames/{path.name}") for path in Path("inspection/frames").iterdir()]
    return {frame["name"]: {layer["name"] for layer in frame["sides"][0]["layers"]} for frame in frames}


@pytest.fixture
def inside(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root)
    return workspace


@pytest.fixture
def early(tmp_path, monkeypatch):
    """Only the data stages have run."""
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(ROOT / "params.yaml", "params.yaml")
    write_voyage(name="<b> & 'co")
    write_voyage(name="bay")
    run_stages()


@pytest.mark.parametrize("consolidate", [True, False])
def test_the_similarity_is_the_one_that_makes_the_pseudo_labels(inside, consolidate):
    Path("dvc.lock").unlink()  # so that the settings are those of params.yaml
    inside.set({"pseudo_labels": {"consolidate": consolidate, "constrain_before_softmax": False}})
    inside.set({"pseudo_labels": {"skyline": False, "fill_side": 0}})  # these overrule the similarity
    settings, store = (
        read_params(Path("params.yaml")).pseudo_labels,
        FeatureFile(Path("data/features/round1.h5")),
    )
    frames = list(map(Artifacts().get, store.names))
    assert settings.hull_bias
    assert any(len(frame.annotation.boxes) for frame in frames)
    for frame in frames:
        partial, boxes = frame.partial, pixel_boxes(frame.annotation.boxes)
        made = pseudo_labels(frame.image, store[frame.name], partial, boxes, settings).certainty
        shown = settings.w * class_probability(frame.similarity, settings.beta_s)
        estimated = partial.allowed & (partial.allowed.sum(axis=0) > 1) & (partial.certainty == 0)
        np.testing.assert_allclose(shown[estimated], made[estimated], atol=1e-4)


def test_the_similarity_has_the_settings_that_the_stage_ran_with(inside):
    before = Artifacts()[TRAINING].similarity
    inside.set({"pseudo_labels": {"prediction_power": 30}, "supervision": {"rounds": "dense"}})
    assert np.array_equal(Artifacts()[TRAINING].similarity, before)
    edit(Path("dvc.lock"), "supervision.rounds: partial", "supervision.rounds: dense")
    assert Artifacts()[TRAINING].similarity is None


def test_without_feature_levels_there_is_no_similarity(inside):
    path = Path("data/features/round1.h5")
    stored = FeatureFile(Path(shutil.move(path, "moved.h5")))
    write_features(path, ((name, Features([], stored[name].prediction)) for name in stored.names), 1)
    inspect(TRAINING)
    assert layers_by_frame()[TRAINING] & {"Prediction", "Similarity to sky"} == {"Prediction"}


def test_each_kind_of_frame_gets_its_layers_and_git_sees_nothing(inside):
    assert inspect().strip() == f"Open {(inside.root / 'inspection/index.html').as_uri()}"
    layers, frames = layers_by_frame(), read_script("index.js")["frames"]
    assert layers[TRAINING] >= {"Annotation", "Horizon", "Allowed classes", "Partial labels", "Crops"}
    assert layers[TRAINING] >= {"Similarity to water", "Pseudo labels", "Prediction"}
    assert layers[VALIDATION] >= {"Annotation", "Class boxes", "Prediction, warmup", "Prediction"}
    benchmark = {name: values for name, split, values in frames if split == "benchmark"}
    assert all(layers[name] >= {"Danger zone", "True water edge", "False negatives"} for name in benchmark)
    metrics = json.loads(*inside.read("metrics/mods.json"))
    assert all(sum(values[key] for values in benchmark.values()) == metrics[key] for key in ("fp", "fn"))
    assert inside.run("git", "status", "--porcelain") == ""

    crops = Artifacts()[TRAINING].detector.crops
    assert any(crop.box is not None and crop.weight > 0 for crop in crops)


@pytest.mark.parametrize(
    ("off", "kept", "gone"),
    [
        ({"detection": [], "detectors": []}, "Pseudo labels", "Crops"),
        ({"segmentation": [], "rounds": {}, "scored": {}}, "Crops", "Pseudo labels"),
    ],
)
def test_a_branch_that_is_off_is_not_shown(inside, off, kept, gone):
    inside.set(off)
    inspect(TRAINING)
    assert layers_by_frame()[TRAINING] & {kept, gone} == {kept}


def test_what_an_interrupted_run_outdated_is_left_out(inside):
    lock = inside.root / "dvc.lock"
    start, found, end = lock.read_text().partition(
        "path: data/labels/partial.h5\n      hash: md5\n      md5: "
    )
    lock.write_text(f"{start}{found}x{end}")  # as if partial_labels alone had run again
    assert "pseudo_labels@round1" in inspect("voyage-00")
    assert layers_by_frame()[TRAINING] & {"Partial labels", "Pseudo labels", "Crops"} == {
        "Partial labels",
        "Crops",
    }


def test_a_half_written_output_and_a_stage_that_was_turned_off_do_no_harm(inside):
    inside.append("dvc.lock", "  blend@stand_in:\n    outs:\n    - {path: data/blend.json, md5: other}\n")
    with h5py.File("data/labels/round1.h5", "a") as file:
        del file["names"]  # they are written last
    assert inspect(TRAINING).splitlines()[:-1] == [
        "Left out, since their stages have not finished: data/labels/round1.h5."
    ]
    assert layers_by_frame()[TRAINING] >= {"Crops", "Similarity to sky"}


def test_against_an_experiment_the_changed_frame_comes_first(inside):
    commit = inside.run("git", "rev-parse", "HEAD").strip()
    inside.run("git", "update-ref", f"refs/exps/{commit[:2]}/{commit[2:]}/earlier", commit)
    path = Path("data/labels/round1.h5")
    stored = LabelFile(Path(shutil.move(path, "moved.h5")))
    changed = {TRAINING: Labels(0 * stored[TRAINING].certainty, stored[TRAINING].allowed)}
    write_labels(path, ((name, changed.get(name, stored[name])) for name in stored.names))

    inspect("--against", "earlier")
    index = read_script("index.js")
    assert [index["frames"][number][0] for number, _ in index["orders"]["Most changed"]] == [TRAINING]
    assert all("changed-pixels" in values for _, _, values in index["frames"])
    assert np.array_equal(Artifacts(revision="HEAD")[TRAINING].labels.certainty, stored[TRAINING].certainty)

    shutil.rmtree(".dvc/cache")
    for revision, problem in [
        ("HEAD", "dvc fetch"),
        ("HEAD~1", "no dvc.lock"),
        ("unheard-of", "dvc exp list"),
    ]:
        with pytest.raises(InputError, match=problem):
            inspect("--against", revision)


def test_the_export_takes_the_worst_frames(inside, tmp_path):
    path = Path("data/labels/round1.h5")
    stored = LabelFile(Path(shutil.move(path, tmp_path / "moved.h5")))
    labels = {name: stored[name] for name in stored.names}
    for name, undecided_rows in zip(stored.names, [30, 20, 40], strict=False):
        labels[name].certainty[:, :undecided_rows] = 0.2
    write_labels(path, labels.items())
    exported = inspect("--cvat", "task", "--worst", "2", "--by", "uncertain").splitlines()[:-1]
    assert exported == [stored.names[2], stored.names[0]]
    assert inside.run("git", "status", "--porcelain") == ""


def test_the_early_stages_are_enough_and_a_page_replaces_only_a_page(early):
    inspect()
    assert len(layers_by_frame()) == 6
    Path("inspection/notes.txt").write_text("mine")
    inspect("bay/[ab]")
    assert layers_by_frame() == {"bay/a": {"Horizon", "Annotation"}, "bay/b": {"Horizon"}}
    assert Path("inspection/notes.txt").exists()
    with pytest.raises(InputError, match="holds other files"):
        inspect("--out", "set/bay")
    with pytest.raises(InputError, match="named like bay/"):
        inspect("bay/d")
    assert Artifacts().get("bay/d") is None


def test_a_folder_without_outputs_says_what_to_do(tmp_path):
    with pytest.raises(InputError, match=r"no params\.yaml"):
        Artifacts(tmp_path)
    shutil.copyfile(ROOT / "params.yaml", tmp_path / "params.yaml")
    with pytest.raises(InputError, match="dvc repro"):
        Artifacts(tmp_path)


def test_a_task_holds_the_images_and_every_label_and_is_never_overwritten(early):
    inspect("--cvat", "task", "--", "<b> & 'co/a", "bay/b")
    drawn, unreviewed = ElementTree.parse("task/annotations.xml").iterfind("image")
    with ZipFile("task/images.zip") as archive:
        assert archive.namelist() == [drawn.get("name"), unreviewed.get("name")]
        assert archive.read(drawn.get("name")) == Path("set/<b> & 'co/frames/a.jpg").read_bytes()
    box, edge, tag = drawn
    assert tag.get("label") == "reviewed"
    assert [box.get(key) for key in ("label", "xtl", "ybr", "source")] == ["boat", "10.00", "45.00", "manual"]
    assert [edge.get(key) for key in ("label", "points")] == ["water_edge", "0.00,30.00;80.00,32.00"]
    assert len(unreviewed) == 0
    labels = json.loads(Path("task/labels.json").read_text())
    assert [label["name"] for label in labels] == ["boat", "unlabelled", "water_edge", "reviewed"]

    for arguments, problem in [
        (["task"], "not empty"),
        (["new"], "Name the frames"),
        (["new", "--by=x"], "unboxed"),
    ]:
        with pytest.raises(InputError, match=problem):
            inspect("--cvat", *arguments)


def test_a_frame_whose_edges_nobody_drew_goes_into_a_task_for_boxes_alone(early):
    boxes = {"bay/b": FrameBoxes(np.array([[1, 2, 30, 40]]), np.array([0]))}
    write_coco(Path("set/boxes/more.json"), ["buoy"], boxes, Artifacts().index)
    run_stages()
    inspect("--cvat", "task", "bay")
    mixed, alone = (ElementTree.parse(f"{folder}/annotations.xml") for folder in ("task", "task/boxes-only"))
    assert [image.get("name") for image in mixed.iterfind("image")] == [
        "bay/frames/a.jpg",
        "bay/frames/c.jpg",
    ]
    assert [shape.get("label") for shape in alone.iterfind("image/*")] == ["buoy", "reviewed"]
    assert "water_edge" not in Path("task/boxes-only/labels.json").read_text()


def test_a_task_comes_back_through_import_with_only_its_corrections(early):
    file = Path("set/bay/annotations.json")
    file.write_text(json.dumps({"a.jpg": ENTRY, "c.jpg": {"obstacles": [{"box": [5, 5, 20, 20]}]}}))
    inspect("--cvat", "task", "*")
    task = [Path("task/annotations.xml")]
    assert import_sources(task, Path("set"), Options())[-1] == "Found the same labels on 4 frames already."

    edit(task[0], 'xbr="20.00" ybr="20.00"', 'xbr="25.00" ybr="20.00"')
    import_sources(task, Path("set"), Options(replace=True))
    corrected = {"water_edges": [], "obstacles": [{"box": [5, 5, 25, 20]}]}
    assert json.loads(file.read_text()) == {"a.jpg": ENTRY, "c.jpg": corrected}
