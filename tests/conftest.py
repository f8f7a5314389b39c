"""One tiny run through real DVC, which each test gets a copy of."""

import shutil

import pytest

from tests.workspaces import TINY, Workspace


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("finished"))
    workspace.run("seascaffold", "init", ".")
    workspace.set(TINY)
    workspace.repro()
    workspace.commit()
    return workspace


@pytest.fixture
def workspace(finished, tmp_path):
    return Workspace(shutil.copytree(finished.root, tmp_path / "workspace"))
