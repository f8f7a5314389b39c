"""Tiny workspaces, driven through the real commands."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from seascaffold.workspace.presets import overlay

TINY = {
    "demo": {"width": 128, "height": 96, "voyages": 3, "frames_per_voyage": 4, "test_sequences": 1},
    "frames": {"width": 128, "height": 96},
    "warmup": {"epochs": 2, "batch_size": 4},
    "retrain": {"epochs": 2, "batch_size": 4},
    "detector": {"epochs": 2, "batch_size": 4},
}
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "DVC_NO_ANALYTICS": "1",
    "GIT_CONFIG_COUNT": "2",
    "GIT_CONFIG_KEY_0": "user.name",
    "GIT_CONFIG_VALUE_0": "test",
    "GIT_CONFIG_KEY_1": "user.email",
    "GIT_CONFIG_VALUE_1": "test@localhost",
}


@dataclass(frozen=True)
class Workspace:
    root: Path
    python: str = str(Path(sys.executable).parent)  # the folder in which stages find it

    def run(self, *command, fails=False):
        environment = ENVIRONMENT | {"PATH": f"{self.python}{os.pathsep}{ENVIRONMENT['PATH']}"}
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr

    def set(self, values):
        path = self.root / "params.yaml"
        path.write_bytes(overlay(path.read_bytes(), values))

    def append(self, file, text):
        with (self.root / file).open("a") as opened:
            opened.write(text)

    def repro(self, *options):
        """The stages that really ran."""
        return set(re.findall(r"Running stage '(\S+)'", self.run("dvc", "repro", *options)))

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--message", "Save")

    def read(self, *files):
        return [(self.root / file).read_bytes() for file in files]
