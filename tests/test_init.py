import sys
import zipfile

import pytest
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.errors import InputError
from seascaffold.workspace.create import create_workspace
from seascaffold.workspace.template import template_files
from tests.pipeline_graph import ROOT
from tests.workspaces import Workspace


@pytest.mark.parametrize("mine", ["params.yaml", "stages/warmup.py", "stages", "metrics/mods.json"])
def test_init_overwrites_nothing_and_writes_nothing_when_it_refuses(tmp_path, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="overwrites nothing"):
        create_workspace(tmp_path, "demo", None, None)
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / mine).read_text() == "mine"


def test_init_checks_the_data_first(tmp_path):
    (tmp_path / "photos").mkdir()
    with pytest.raises(InputError, match="photos"):
        create_workspace(tmp_path / "new", "demo", tmp_path / "photos", None)
    assert not (tmp_path / "new").exists()


def test_init_without_the_train_extra_writes_nothing(tmp_path):
    script = "import sys; sys.modules['dvc'] = None; from seascaffold.cli import main; main()"
    said = Workspace(ROOT).run(sys.executable, "-c", script, "init", tmp_path / "new", fails=True)
    assert "train extra" in said
    assert not (tmp_path / "new").exists()


def test_init_keeps_the_users_files_out_of_its_commit(tmp_path):
    workspace = Workspace(tmp_path)
    (tmp_path / "notes.txt").write_text("private")
    (tmp_path / ".gitignore").write_text("*.key")
    workspace.run("seascaffold", "init", ".", "--preset", "fast")
    assert workspace.run("git", "status", "--porcelain") == "?? notes.txt\n"
    assert (tmp_path / ".gitignore").read_text().startswith("*.key\n")
    assert b"analytics = false" in workspace.read(".dvc/config")[0]
    assert b"pretrained: true" in workspace.read("params.yaml")[0]
    assert workspace.run("git", "branch", "--show-current") == "main\n"
    with pytest.raises(InputError, match="a workspace already"):
        create_workspace(tmp_path, "demo", None, None)


@pytest.mark.parametrize(
    "command", ["inspect", "compare main", "upgrade", "preset fast", "pick", "tables", "blends"]
)
def test_a_command_outside_a_workspace_says_so(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="top folder of a workspace"):
        CliRunner().invoke(app, command, catch_exceptions=False)


def test_a_wheel_makes_the_same_workspace_as_the_checkout(tmp_path):
    Workspace(ROOT).run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    Workspace(tmp_path / "site").run(
        sys.executable, "-c", "from seascaffold.cli import main; main()", "init", "../new"
    )
    made = Workspace(tmp_path / "new")
    expected = {path.as_posix() for path in template_files()}
    expected |= {".dvc/.gitignore", ".dvc/config", ".dvcignore", ".gitignore", ".seascaffold.json"}
    assert set(made.run("git", "ls-files").split()) == expected
    requirements = made.read("requirements.txt")[0]
    assert b"torch" in requirements
    assert b"pytest" not in requirements
