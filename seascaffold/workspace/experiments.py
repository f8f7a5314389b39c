"""Running DVC experiments, each in a copy of the workspace. What has run before comes from DVC's cache."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dvc.api import DVCFileSystem

from seascaffold.errors import InputError
from seascaffold.progress import progress


@dataclass(frozen=True)
class Experiments:
    root: Path
    jobs: int
    started: str = field(default_factory=lambda: time.strftime("%Y%m%d-%H%M%S"))

    def run(self, name: str, params: Mapping[str, object], targets: Sequence[str]) -> None:
        overrides = [f"--set-param=++{key}={value}" for key, value in params.items()]
        threads = (
            {"OMP_NUM_THREADS": str(max((os.cpu_count() or 1) // self.jobs, 1))} if self.jobs > 1 else {}
        )
        command = [sys.executable, "-m", "dvc", "--wait-for-lock", "exp", "run", "--temp"]
        done = subprocess.run(
            [*command, f"--name={name}-{self.started}", *overrides, *targets],
            cwd=self.root,
            env=os.environ | threads,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise InputError(f"The experiment {name} failed:\n{done.stderr[-2000:]}")

    def metrics(self, name: str, report: str) -> dict[str, Any]:
        files = DVCFileSystem(str(self.root), rev=f"{name}-{self.started}")
        return json.loads(files.read_bytes(f"metrics/{report}.json"))

    def each[Plan, Result](self, run: Callable[[Plan], Result], plans: Sequence[Plan]) -> list[Result]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(progress(pool.map(run, plans), "Experiments", len(plans), unit="experiment"))
