"""A tiny demo through real DVC."""

import csv
import json
import time

import pytest
from dvc.api import DVCFileSystem

from tests.warm_python import warm_python
from tests.workspaces import TINY, Workspace

SCORING = {"predict@segmenter", "evaluate@segmenter"}
RETRAINING = {"retrain@round1", "segmenter@weak", *SCORING}
RESULTS = ["models/segmenter/weights.safetensors", "data/labels/round1.h5", "metrics/mods.json", "dvc.lock"]


def test_a_run_scores_both_models_and_a_second_runs_nothing(workspace):
    for name in ("warmup", "mods"):
        scores = json.loads(*workspace.read(f"metrics/{name}.json"))
        assert scores["tp"] + scores["fn"] > 0
        assert {"f1", "f1_danger", "water_edge_error", "edge_robustness", "iou_obstacle"} <= set(scores)
    assert workspace.repro() == set()
    assert workspace.run("git", "status", "--porcelain") == ""


def test_beta_s_reruns_what_follows_and_going_back_restores_from_the_cache(workspace):
    before = workspace.read(*RESULTS)
    workspace.set({"pseudo_labels": {"beta_s": 5}})
    assert workspace.repro() == {"pseudo_labels@round1", *RETRAINING}
    assert workspace.read(*RESULTS) != before

    workspace.run("git", "checkout", "params.yaml")
    assert workspace.repro() == set()
    assert workspace.read(*RESULTS) == before


def test_editing_the_evaluator_retrains_nothing(workspace):
    workspace.append("seascaffold/evaluation/water_edge.py", "# edited\n")
    assert workspace.repro() == {"evaluate@warmup", "evaluate@segmenter"}


def test_editing_a_loss_retrains(workspace):
    workspace.append("seascaffold/scaffolding/losses.py", "# edited\n")
    # The comment changes no weight, so nothing after the two trainings is stale.
    assert workspace.repro() == {"warmup@weak", "retrain@round1"}


def test_the_same_inputs_give_the_same_bytes(workspace):
    before = workspace.read(*RESULTS)
    with warm_python() as other:  # with another hash seed and global random state
        ran = Workspace(workspace.root, other).repro("--force")
    assert ran >= {"render@demo", "frames", "warmup@weak", "detector@reweighted", *RETRAINING}
    assert workspace.read(*RESULTS) == before


DIES_ONCE = """
import os

CHECKPOINT_SECONDS, _save = 0, save_checkpoint

def save_checkpoint(path, state):
    _save(path, state)
    if state["step"] == 2:
        os.kill(os.getpid(), 9)
"""


def test_a_killed_experiment_goes_on_where_it_was(workspace):
    workspace.append("seascaffold/training/loop.py", DIES_ONCE)
    workspace.run("dvc", "exp", "run", "--temp", "warmup", fails=True)
    assert "Resuming from step 2" in workspace.run("dvc", "exp", "run", "--temp", "--name", "on", "warmup")
    weights = "models/warmup/weights.safetensors"
    assert DVCFileSystem(workspace.root, rev="on").read_bytes(weights) == workspace.read(weights)[0]
    assert not list(workspace.root.glob(".checkpoints/*.pt"))


def test_the_stages_run_in_two_processes(workspace):
    def first_loss(name):
        with (workspace.root / f"metrics/losses/{name}.csv").open() as file:
            return float(next(csv.DictReader(file))["loss"])

    def predictions():
        return sorted(workspace.root.glob("data/predictions/segmenter/**/*.png"))

    alone = [first_loss("warmup"), first_loss("detector_reweighted")], predictions()
    launcher = "torchrun --standalone --local-addr 127.0.0.1 --nproc-per-node 2"
    workspace.set({"compute": {"launcher": launcher}})
    ran = workspace.repro("evaluate@segmenter", "detector@reweighted")
    assert ran >= {"warmup@weak", "features@round1", "detector@reweighted", *RETRAINING}
    assert [first_loss("warmup"), first_loss("detector_reweighted")] == pytest.approx(alone[0], rel=0.05)
    assert predictions() == alone[1]


def test_a_corrected_box_decodes_no_image_and_training_masks_go_unread(finished, tmp_path):
    workspace = Workspace(tmp_path, finished.python)
    demo = finished.root / "data/demo"
    workspace.run("seascaffold", "init", ".", "--data", demo / "dataset", "--eval-data", demo / "benchmark")
    workspace.set(TINY)
    voyage = tmp_path / "data/dataset/voyage-00"
    for mask in (voyage / "masks").iterdir():
        mask.write_text("not a picture")
    workspace.repro("segmenter")
    assert workspace.read(RESULTS[0]) == finished.read(RESULTS[0])

    annotations = json.loads((voyage / "annotations.json").read_text())
    annotations["0000.jpg"]["obstacles"].append({"box": [10, 60, 30, 80], "label": "boat"})
    (voyage / "annotations.json").write_text(json.dumps(annotations))
    assert workspace.repro("partial_labels") == {"inventory", "annotations", "check", "partial_labels@weak"}


def test_a_bad_setting_stops_the_first_stage_that_runs(workspace):
    workspace.set({"horizon": {"band": 1}, "retrain": {"epoch": 3}})
    output = workspace.run("dvc", "repro", fails=True)
    assert "retrain.epoch: no such setting" in output
    assert output.count("Running stage") == 1
    assert "Traceback" not in output


def test_experiments_metrics_and_plots(workspace):
    workspace.run("dvc", "exp", "run", "--queue", "--name", "queued", "-S", "evaluate.danger_range=30")
    workspace.run("dvc", "queue", "start")
    deadline = time.monotonic() + 300
    while not any(word in workspace.run("dvc", "queue", "status") for word in ("Success", "Failed")):
        assert time.monotonic() < deadline
        time.sleep(2)  # each look costs as much
    workspace.run("dvc", "queue", "stop")
    assert "_danger" in workspace.run("dvc", "metrics", "diff", "HEAD", "queued")

    second_round = ["-S", "+rounds.round2=round1", "-S", "segmenter=round2"]
    output = workspace.run("dvc", "exp", "run", "--name", "twice", *second_round)
    assert "Running stage 'retrain@round2'" in output
    assert "Running stage 'retrain@round1'" not in output
    table = workspace.run("dvc", "exp", "show", "--csv")
    assert all(word in table for word in ("queued", "twice", "f1_danger"))
    workspace.run("dvc", "plots", "show")
    assert b"metrics/losses/round2.csv" in workspace.read("dvc_plots/index.html")[0]


def test_evaluate_repeats_the_stage_and_names_a_missing_prediction(workspace):
    command = ["seascaffold", "evaluate", "data/demo/benchmark", "data/predictions/segmenter/benchmark"]
    workspace.run(*command, "--json", "out/scores.json")
    own, staged = map(json.loads, workspace.read("out/scores.json", "metrics/mods.json"))
    assert own["total"].items() <= staged.items()

    lost = next((workspace.root / command[-1]).rglob("*.png"))
    lost.unlink()
    assert f"{lost.parent.name}/{lost.name}" in workspace.run(*command, fails=True)
