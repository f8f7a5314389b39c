"""The detector's branch, through real DVC."""

import csv
import json
import shutil

from tests.workspaces import Workspace

USING_DETECTORS = {"evaluate_detector@boxes", "suspects@boxes", "propose@boxes"}


def read_json(workspace, file):
    return json.loads(*workspace.read(file))


def test_both_variants_are_scored_and_the_unchecked_frames_ranked(finished):
    scores = read_json(finished, "metrics/detector.json")
    assert list(scores) == ["plain", "reweighted"]
    assert all(0 <= variant["ap"] <= variant["ap50"] <= 1 for variant in scores.values())

    checked = (finished.root / "data/demo/dataset/checked.txt").read_text().split()
    with (finished.root / "data/suspects/frames.csv").open() as file:
        rows = list(csv.DictReader(file))
    training = {f"voyage-{voyage:02}/{frame:04}" for voyage in range(2) for frame in range(4)}
    assert {row["frame"] for row in rows} == training - set(checked)
    suspicions = [float(row["suspicion"]) for row in rows]
    assert suspicions == sorted(suspicions, reverse=True)


def test_the_papers_rule_retrains_the_reweighted_detector_alone(workspace):
    workspace.set({"weighting": {"reweighted": "gradient"}})
    assert workspace.repro() == {"detector@reweighted", *USING_DETECTORS}


def test_with_boxes_alone_proposals_join_the_training(finished, tmp_path):
    dataset = shutil.copytree(finished.root / "data/demo/dataset", tmp_path / "dataset")
    (dataset / "voyage-01/annotations.json").unlink()
    (dataset / "checked.txt").unlink()
    for path in dataset.glob("*/annotations.json"):
        frames = json.loads(path.read_text())
        path.write_text(json.dumps({name: {"obstacles": frames[name]["obstacles"]} for name in frames}))
    workspace = Workspace(tmp_path / "workspace", finished.python)
    workspace.root.mkdir()
    workspace.run("seascaffold", "init", ".", "--data", dataset)
    workspace.set({"detector": {"steps": 4, "batch_size": 4}, "propose": {"threshold": 0}})

    ran = {stage.partition("@")[0] for stage in workspace.repro()}
    assert {"detector", "propose"} <= ran
    assert not {"partial_labels", "warmup", "evaluate"} & ran
    assert len(read_json(workspace, "data/blend.json")["frames"]) == 4

    shutil.copytree(dataset / "voyage-01", workspace.root / "data/dataset/voyage-03")
    assert "detector@plain" not in workspace.repro("detector")

    (workspace.root / "data/dataset/boxes").mkdir()
    shutil.copy(workspace.root / "data/proposals/coco.json", workspace.root / "data/dataset/boxes")
    (workspace.root / "data/dataset/checked.txt").write_text("voyage-01/0000\n")
    workspace.repro("propose")
    assert len(read_json(workspace, "data/blend.json")["frames"]) == 8
    # The checked frame's boxes exist only in the file that this one will replace.
    assert len(read_json(workspace, "data/proposals/coco.json")["images"]) == 8


def test_pick_lists_unchecked_training_frames(finished):
    checked = (finished.root / "data/demo/dataset/checked.txt").read_text().split()
    picks = [line for line in finished.run("seascaffold", "pick", "3").splitlines() if "voyage" in line]
    assert len(set(picks) - set(checked)) == 3
    assert not any(pick.startswith("voyage-02") for pick in picks)


def test_blends_prints_a_table_and_leaves_the_workspace_alone(workspace):
    workspace.set({"stand_in": {"new_share": 0.25, "threshold": 0}})
    workspace.commit()
    output = workspace.run("seascaffold", "blends", "--seeds", "1", "--steps", "2", "--jobs", "2")
    assert "| Score | Class | Training | (i) | (ii) | (iii) | (harder) |" in output
    assert "| AP50 | boat | reweighted |" in output
    assert workspace.run("git", "status", "--porcelain") == ""
