"""`seascaffold blends`: the reweighting paper's Table 1, as DVC experiments."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

from dvc.api import DVCFileSystem

from seascaffold.errors import InputError
from seascaffold.progress import progress
from seascaffold.report.blend_table import Run, blend_table
from seascaffold.settings.params import read_params

# The paper's third blend has 9,000 labels where its first has 20,000, and 85% of them are trusted.
BLENDS: dict[str, dict[str, float]] = {
    "i": {"label_share": 1, "untrusted_share": 0, "damaged_share": 0},
    "ii": {"label_share": 1, "untrusted_share": 0.05, "damaged_share": 0},
    "iii": {"label_share": 0.38, "untrusted_share": 0.15, "damaged_share": 0},
    "harder": {"label_share": 1, "untrusted_share": 0, "damaged_share": 0.4},
}
CHECKED_SHARE = 0.1


def run_blends(root: Path, seeds: int, steps: int, jobs: int) -> str:
    """Each experiment runs in a copy of the workspace. What has run before comes from DVC's cache."""
    params = read_params(root / "params.yaml")
    if not params.detection:
        raise InputError("The detector is off in params.yaml, and the blends need it. See docs/detector.md.")
    started = time.strftime("%Y%m%d-%H%M%S")
    shared = {
        "detection": "[stand_in]",
        "stand_ins": "[stand_in]",
        "detectors": "[plain,reweighted]",
        "detector.steps": steps,
        "blend.checked_share": CHECKED_SHARE,
    }

    def run(seed_and_blend: tuple[int, str]) -> Run:
        seed, blend = seed_and_blend
        name, damaged = f"blend-{blend}-seed{seed}-{started}", BLENDS[blend]["damaged_share"]
        own = {"seed": seed, "blend.seed": seed} | {
            f"blend.{key}": value for key, value in BLENDS[blend].items()
        }
        _experiment(root, name, shared | own, ["evaluate_detector", *["suspects"] * bool(damaged)], jobs)
        scores = _metrics(root, name, "detector")
        if not scores["plain"]:
            raise InputError("The blends are scored on validation frames, and none has a box. Label some.")
        return Run(blend, scores, _metrics(root, name, "suspects") if damaged else {})

    # Once, or every job would train its own.
    _experiment(root, f"stand-in-{started}", shared, ["stand_in"], jobs=1)
    planned = list(product(range(seeds), BLENDS))
    with ThreadPoolExecutor(jobs) as pool:
        runs = list(progress(pool.map(run, planned), "Blends", len(planned), unit="experiment"))
    return f"{steps} steps, reweighted by the {params.weighting['reweighted']} rule.\n\n{blend_table(runs)}"


def _experiment(root: Path, name: str, params: Mapping[str, object], targets: list[str], jobs: int) -> None:
    overrides = [f"--set-param={key}={value}" for key, value in params.items()]
    threads = {"OMP_NUM_THREADS": str(max((os.cpu_count() or 1) // jobs, 1))} if jobs > 1 else {}
    command = [sys.executable, "-m", "dvc", "exp", "run", "--temp", "--name", name, *overrides, *targets]
    done = subprocess.run(command, cwd=root, env=os.environ | threads, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"The experiment {name} failed:\n{done.stderr[-2000:]}")


def _metrics(root: Path, experiment: str, name: str) -> dict[str, Any]:
    return json.loads(DVCFileSystem(str(root), rev=experiment).read_bytes(f"metrics/{name}.json"))
