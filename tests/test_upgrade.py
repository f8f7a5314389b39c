"""Upgrades of a workspace that an earlier version made."""

import json
from pathlib import Path

import pytest
import yaml
from dvc.repo import Repo
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.errors import InputError
from seascaffold.settings.params import Params
from seascaffold.settings.tolerances import flatten
from seascaffold.workspace.new_settings import add_setting, missing_settings
from seascaffold.workspace.template import PARAMS, PIPELINE, RECORD, record_of, template_files
from seascaffold.workspace.upgrade import upgrade_workspace
from tests.workspaces import Workspace

NEW = template_files()
DEFAULTS = NEW[PARAMS].decode()
CHANGED, ADDED, RETIRED = Path("stages/evaluate.py"), Path("presets/fast.yaml"), Path("stages/retired.py")


def without(params, start):
    """Take out the one line that starts so."""
    (line,) = (line for line in params.splitlines(keepends=True) if line.startswith(start))
    return params.replace(line, "")


def make_earlier(root):
    earlier = NEW | {CHANGED: b"# earlier\n", RETIRED: b"# earlier\n"}
    del earlier[ADDED]
    (root / ADDED).unlink(missing_ok=True)
    params = (root / PARAMS).read_text() if (root / PARAMS).exists() else DEFAULTS
    earlier |= {RECORD: record_of(earlier), PARAMS: without(params, "  theta_w:").encode()}
    for path, content in earlier.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    return root


def contents(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def earlier(tmp_path):
    return make_earlier(tmp_path)


def test_an_upgrade_keeps_settings_and_data_and_only_the_changed_stages_are_stale(workspace, monkeypatch):
    params = workspace.read(PARAMS)
    make_earlier(workspace.root)
    monkeypatch.chdir(workspace.root)
    with Repo() as repo:
        repo.commit(force=True)  # as if the earlier code had made the outputs

    output = CliRunner().invoke(app, ["upgrade"]).output
    assert (
        f"Wrote {ADDED}\nWrote {CHANGED}\nRemoved {RETIRED}\nAdded the setting partial_labels.theta_w"
        in output
    )
    assert workspace.read(PARAMS, CHANGED) == [*params, NEW[CHANGED]]
    assert workspace.run("git", "status", "--porcelain") == " M dvc.lock\n"
    with Repo() as repo:
        assert set(repo.status()) == {"partial_labels@weak", "evaluate@warmup", "evaluate@segmenter"}
    assert CliRunner().invoke(app, ["upgrade"]).output == "The workspace is up to date.\n"


@pytest.mark.parametrize("path", [CHANGED, ADDED, RETIRED])
def test_an_edit_is_overwritten_only_on_request_and_once_git_has_it(earlier, path):
    Workspace(earlier).run("git", "init")
    (earlier / path).write_text("# mine\n")
    before = contents(earlier)
    for overwrite in (False, True):
        with pytest.raises(InputError, match=str(path)):
            upgrade_workspace(earlier, overwrite)
    assert contents(earlier) == before

    Workspace(earlier).commit()
    with pytest.raises(InputError, match=str(path)):
        upgrade_workspace(earlier, overwrite=False)
    upgrade_workspace(earlier, overwrite=True)
    assert contents(earlier).get(path) == NEW.get(path)


def test_edits_that_this_version_does_not_touch_stay_and_line_ends_are_no_edit(earlier):
    (earlier / "stages/warmup.py").write_text("# mine\n")
    (earlier / "stages/mine.py").write_text("# mine\n")
    (earlier / ".github/workflows/metrics.yml").unlink()
    (earlier / CHANGED).write_bytes(b"# earlier\r\n")
    assert set(upgrade_workspace(earlier, overwrite=False).files) == {CHANGED, ADDED, RETIRED}
    assert (earlier / "stages/warmup.py").read_text() == "# mine\n"


@pytest.mark.parametrize("step", range(5))
def test_a_second_run_ends_one_that_a_full_disk_stopped(tmp_path, monkeypatch, step):
    whole, broken = make_earlier(tmp_path / "whole"), make_earlier(tmp_path / "broken")
    upgrade_workspace(whole, overwrite=False)
    writes, write = iter(range(99)), Path.write_bytes

    def write_until_full(path, content):
        if next(writes) == step:
            write(path, content[:9])
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(OSError, match="No space"):
        upgrade_workspace(broken, overwrite=False)
    upgrade_workspace(broken, overwrite=False)
    assert contents(broken) == contents(whole)


def test_a_retired_setting_is_named_before_any_change(earlier):
    Workspace(earlier).set({"horizon": {"retired": 1}})
    before = contents(earlier)
    with pytest.raises(InputError, match=r"params\.yaml:\n  horizon\.retired: no such setting"):
        upgrade_workspace(earlier, overwrite=False)
    assert contents(earlier) == before


def test_only_a_workspace_is_upgraded_and_not_from_its_own_code(tmp_path):
    with pytest.raises(InputError, match="Restore it from git"):
        upgrade_workspace(tmp_path, overwrite=False)
    with pytest.raises(InputError, match="own code"):
        upgrade_workspace(PIPELINE, overwrite=False)


def test_a_record_removes_nothing_outside_the_workspace(tmp_path):
    root, outside = make_earlier(tmp_path / "workspace"), tmp_path / "notes.py"
    outside.write_bytes((root / RETIRED).read_bytes())
    record = json.loads((root / RECORD).read_text())
    record["files"]["../notes.py"] = record["files"][RETIRED.as_posix()]
    (root / RECORD).write_text(json.dumps(record))
    upgrade_workspace(root, overwrite=False)
    assert outside.exists()


def test_entries_that_the_user_took_out_of_a_table_are_not_missing():
    defaults = yaml.safe_load(DEFAULTS)
    own = defaults | {"rounds": {}, "tolerances": {}, "frames": {"height": 64}}
    del own["seed"]
    assert list(missing_settings(Params, own, defaults)) == [("seed",), ("frames", "width")]


LATER = "a:\n  first: 1  # one\n  # About b\n  b:\n    c: 2  # two\n\n# About d\nd: [3]\n"


@pytest.mark.parametrize(
    ("own", "key", "expected"),
    [
        ("a:\n    first: 5\n", "a.b", "a:\n    first: 5\n    # About b\n    b:\n      c: 2  # two\n"),
        ("a:\r\n  # Mine\r\n  b: 7", "a.first", "a:\r\n  first: 1  # one\r\n  # Mine\r\n  b: 7\r\n"),
        (
            "a:\n- 1\n# - 2\n- 3\n\n# Mine\ne:\n",
            "d",
            "a:\n- 1\n# - 2\n- 3\n\n# About d\nd: [3]\n\n# Mine\ne:\n",
        ),
        ("a: {first: 5}  # mine\n", "a.b", "a: {first: 5, b: {c: 2}} # mine\n"),
    ],
)
def test_a_setting_arrives_in_its_place_with_its_comments(own, key, expected):
    assert add_setting(own, LATER, tuple(key.split("."))) == expected


def test_a_section_that_refers_to_another_gets_the_setting_too():
    added = add_setting("e: &shared\n  first: 5\na: *shared\n", LATER, ("a", "b"))
    assert flatten(yaml.safe_load(added)["a"]) == {"first": 5, "b.c": 2}
