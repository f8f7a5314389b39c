"""One tiny run through real DVC, which all test processes share and each test gets a copy of."""

import os
import shutil

import pytest
from filelock import FileLock

from tests.warm_python import warm_python
from tests.workspaces import TINY, Workspace


@pytest.fixture(scope="session")
def python():
    with warm_python() as folder:
        yield folder


@pytest.fixture(scope="session")
def finished(tmp_path_factory, python):
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    workspace, done = Workspace(shared / "finished", python), shared / "finished.done"
    with FileLock(shared / "finished.lock"):
        if not done.exists():
            workspace.root.mkdir()
            workspace.run("seascaffold", "init", ".")
            workspace.set(TINY)
            workspace.repro()
            workspace.commit()
            done.touch()
    return workspace


@pytest.fixture
def workspace(finished, tmp_path):
    return Workspace(shutil.copytree(finished.root, tmp_path / "workspace"), finished.python)
