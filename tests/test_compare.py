"""The metric gate: its rules, the command on a toy pipeline, and the workflow's own commands."""

import json
from pathlib import Path

import pytest
import yaml
from dvc.repo import Repo
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.errors import InputError
from seascaffold.report.metric_diff import Change, markdown, metric_changes
from tests.pipeline_graph import ROOT
from tests.workspaces import Workspace


@pytest.mark.parametrize(
    ("change", "verdict", "fails"),
    [
        (Change("mods.f1", 0.9, 0.88, 0.02), "worse", False),
        (Change("mods.f1_danger", 0.9, 0.879, 0.02), "worse", True),
        (Change("mods.f1", 0.5, 0.9, 0.02), "better", False),
        (Change("mods.f1", 0.9, 0.1, None), "worse", False),
        (Change("mods.fp_danger", 3, 4, 0), "worse", True),
        (Change("mods.water_edge_error", 9, 2, 1), "better", False),
        (Change("detector.plain.classes.error.ap50", 0.1, 0.2, 0), "better", False),
        (Change("suspects.frames", 10, 12, 1), "changed", True),
        (Change("mods.f1", 0, 0, 0), "same", False),
        (Change("mods.f1", 0, None, 0.02), "gone", True),
        (Change("mods.f1_danger", 0, None, 0.02), "gone", False),
        (Change("mods.f1_danger", 0.5, None, 0.02), "gone", True),
        (Change("mods.f1", None, 0, 0.02), "new", False),
        (Change("mods.f1", None, None, 0.02), "not measured", False),
    ],
)
def test_a_change_is_judged_by_its_direction_and_tolerance(change, verdict, fails):
    assert (change.verdict, change.fails) == (verdict, fails)


@pytest.mark.parametrize(
    ("name", "message"),
    [("mods.F1", "did you mean mods.f1"), ("mod.f1", "did you mean mods.f1"), ("lars.pq", "No metric")],
)
def test_tolerances_that_guard_nothing_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        metric_changes({"mods.f1": 1}, {"mods.f1": 0}, {name: 0.1})


def test_a_danger_zone_with_nothing_in_it_is_no_misspelt_tolerance():
    metrics = {"mods.f1": 1, "mods.tp_danger": 0, "mods.fp_danger": 0, "mods.fn_danger": 0}
    changes = metric_changes(metrics, metrics, {"mods.f1": 0.02, "mods.f1_danger": 0.05})
    assert [change.verdict for change in changes[:2]] == ["same", "not measured"]


def test_the_table_puts_tolerances_first_and_keeps_names_as_text():
    before, after = {"m.tp": 3, "m.f1": 0.75, "m.a|`@b\n.ap": 0.5}, {"m.tp": 3, "m.f1": 0.5, "m.fp": 12345}
    assert markdown(metric_changes(before, after, {"m.f1": 0.1}), "main").splitlines() == [
        "### Metrics against `main`: 1 past tolerance",
        "",
        *(
            head := [
                "| Metric | Base | Now | Change | Tolerance | Verdict |",
                "| --- |" + " --: |" * 4 + " --- |",
            ]
        ),
        "| `m.f1` | 0.75 | 0.5 | -0.25 | 0.1 | **worse: fails** |",
        "",
        "<details><summary>Other changes: 2</summary>",
        "",
        *head,
        "| `m.fp` |  | 12345 |  |  | new |",
        r"| `m.a\| @b .ap` | 0.5 |  |  |  | gone |",
        "",
        "</details>",
    ]


def test_a_base_that_was_never_run_is_not_reported_as_a_pass():
    assert "nothing was compared" in markdown(metric_changes({}, {"m.f1": 0.5}, {"m.f1": 0.1}), "main")


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A committed pipeline that copies scores.json to metrics/mods.json, with an F1 of 0.9."""
    monkeypatch.chdir(tmp_path)
    toy = Workspace(tmp_path)
    toy.run("git", "init")
    Repo.init().close()
    Path("metrics").mkdir()
    Path("params.yaml").write_bytes((ROOT / "params.yaml").read_bytes())
    stage = {"cmd": "cp scores.json metrics/mods.json", "deps": ["scores.json"]}
    stage["metrics"] = [{"metrics/mods.json": {"cache": False}}]
    Path("dvc.yaml").write_text(yaml.dump({"stages": {"score": {"foreach": "${segmentation}", "do": stage}}}))
    score(0.9)
    toy.commit()
    return toy


def score(f1):
    Path("scores.json").write_text(json.dumps({"f1": f1}))
    with Repo() as repo:
        repo.reproduce()


def compare(*revisions):
    result = CliRunner().invoke(app, ["compare", *revisions], catch_exceptions=False)
    return result.exit_code, result.output


def test_a_drop_fails_until_its_tolerance_allows_it(toy):
    score(0.8)
    code, table = compare("HEAD")
    assert code == 1
    assert "| `mods.f1` | 0.9 | 0.8 | -0.1 | 0.02 | **worse: fails** |" in table
    assert "| `mods.miou` |  |  |  | 0.02 | not measured |" in table
    toy.commit()
    assert (compare("HEAD^", "HEAD")[0], compare("HEAD", "HEAD^")[0]) == (1, 0)
    toy.set({"tolerances": {"mods": {"f1": 0.1}}})
    assert compare("HEAD^")[0] == 0


@pytest.mark.parametrize(
    "lose",
    [lambda toy: score(float("nan")), lambda toy: toy.set({"segmentation": [], "rounds": {}, "scored": {}})],
    ids=["not a number", "turned off"],
)
def test_a_metric_that_vanishes_fails_though_its_file_remains(toy, lose):
    lose(toy)
    code, table = compare("HEAD")
    assert code == 1
    assert "| `mods.f1` | 0.9 |  |  | 0.02 | **gone: fails** |" in table


def test_stale_or_damaged_metrics_and_unknown_revisions_are_refused(toy):
    Path("scores.json").write_text('{"f1": 0}')
    with pytest.raises(InputError, match=r"out of date.*score@weak"):
        compare("HEAD")
    with pytest.raises(InputError, match=r"nowhere.*fetch it"):
        compare("nowhere")
    Path("metrics/mods.json").write_text("<<<<<<< HEAD")
    with pytest.raises(InputError, match=r"mods\.json in workspace is damaged"):
        compare("HEAD")


def run_workflow(clone, folder):
    """A pull request's steps, as the runner chains them. Functions stand in for pip and gh."""
    job = yaml.safe_load(*clone.read(".github/workflows/metrics.yml"))["jobs"]["compare"]
    start = f"""
        export RUNNER_TEMP={folder} GITHUB_ENV={folder}/env GITHUB_STEP_SUMMARY={folder}/summary.md
        export GITHUB_SHA=$(git rev-parse HEAD) NUMBER=1 DVC_CONFIG_LOCAL=
        pip() {{ :; }}; gh() {{ cp "${{@: -1}}" {folder}/comment.md; }}
    """
    steps = [step["run"] for step in job["steps"] if "run" in step]
    return clone.run(
        "bash", "-eo", "pipefail", "-c", '\ntouch "$GITHUB_ENV"; . "$GITHUB_ENV"\n'.join([start, *steps])
    )


def test_a_second_clone_pulls_the_run_and_passes_docs_and_tolerances_without_a_stage(workspace, tmp_path):
    with Repo(str(workspace.root)) as repo:
        with repo.config.edit() as config:
            config["core"]["remote"], config["remote"]["shore"] = "shore", {"url": str(tmp_path / "remote")}
        repo.push()
    workspace.commit()
    workspace.append("notes.md", "A change to the docs.\n")
    workspace.set({"tolerances": {"mods": {"f1": 0}}})
    workspace.commit()
    workspace.run("git", "clone", ".", tmp_path / "clone")
    clone = Workspace(tmp_path / "clone")

    output = run_workflow(clone, tmp_path)
    assert "Running stage" not in output
    assert "is cached" not in output
    assert clone.run("git", "status", "--porcelain") == ""
    assert clone.read("models/segmenter/weights.safetensors") == workspace.read(
        "models/segmenter/weights.safetensors"
    )
    comment = (tmp_path / "comment.md").read_text()
    assert "none past tolerance" in comment
    assert "No other metric changed." in comment
