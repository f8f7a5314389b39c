"""`seascaffold init`: a git and DVC repository, ready for `dvc repro`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import dvc  # so that an install without it fails before the first write

from seascaffold.datasets.description import describe_labels
from seascaffold.datasets.layouts.recognise import open_layout
from seascaffold.datasets.mods import read_mods
from seascaffold.errors import InputError
from seascaffold.settings.data import NO_BENCHMARK
from seascaffold.workspace.presets import overlay, read_preset
from seascaffold.workspace.template import (
    IGNORED,
    PARAMS,
    PIPELINE,
    RECORD,
    extend_ignore_files,
    record_of,
    template_files,
)

DATASET, BENCHMARK = Path("data/dataset"), Path("data/benchmark")
NO_SEGMENTER: dict[str, Any] = {"segmentation": [], "rounds": {}, "scored": {}}


def create_workspace(root: Path, preset: str, dataset: Path | None, benchmark: Path | None) -> None:
    """Every check comes before the first write."""
    if not shutil.which("git"):
        raise InputError("A workspace is a git repository, and git is not installed. Install it.")
    if (root / RECORD).exists():
        raise InputError(f"{root} is a workspace already. `seascaffold upgrade` in it refreshes its code.")
    copies = {target: source for target, source in [(DATASET, dataset), (BENCHMARK, benchmark)] if source}
    files = template_files()
    files[RECORD] = record_of(files)
    if dataset and not benchmark:
        files[NO_BENCHMARK] = (
            b"To score on a benchmark, set data.benchmark in params.yaml to a MODS folder.\n"
        )
    pointers = [target.with_suffix(".dvc") for target in copies]
    _refuse_to_overwrite(root, [*files, *copies, *pointers, Path(".dvc"), Path("dvc.lock"), Path("metrics")])
    _check_data(root, copies)
    for values in (read_preset(PIPELINE / "presets", preset), _data_params(copies)):
        files[PARAMS] = overlay(files[PARAMS], values)

    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    extend_ignore_files(root)
    for target, source in copies.items():
        _copy_writable(source, root / target)
    _track(root, [*files, *IGNORED], list(copies))


def _data_params(copies: dict[Path, Path]) -> dict[str, Any]:
    if not copies:
        return {}
    if DATASET not in copies:
        return {"data": {"benchmark": BENCHMARK.as_posix()}}
    benchmark = BENCHMARK if BENCHMARK in copies else NO_BENCHMARK
    data = {"dataset": DATASET.as_posix(), "benchmark": benchmark.as_posix()}
    return {"render": [], "data": data} | _branches_for(copies[DATASET])


def _branches_for(dataset: Path) -> dict[str, Any]:
    """Turn off what the data set has no labels for."""
    labels = describe_labels(open_layout(dataset))
    if not (labels.has_water_edges or labels.class_names):
        raise InputError(f"{dataset} has neither water edges nor boxes with classes. See docs/data.md.")
    segmenter = {} if labels.has_water_edges else NO_SEGMENTER
    if not labels.class_names:
        return segmenter | {"detection": [], "detectors": []}
    detectors = ["plain", "reweighted"] if labels.has_checked else ["plain"]
    return segmenter | {"detectors": detectors, "boxes": {"classes": labels.class_names}}


def _refuse_to_overwrite(root: Path, paths: Iterable[Path]) -> None:
    for path in (root / path for path in paths):
        for taken in [path, *(folder for folder in path.parents if not folder.is_dir())]:
            if os.path.lexists(taken):
                raise InputError(f"{taken} exists, and init overwrites nothing. Choose another folder.")


def _check_data(root: Path, copies: dict[Path, Path]) -> None:
    for target, source in copies.items():
        (open_layout if target == DATASET else read_mods)(source)
        if (root / target).resolve().is_relative_to(source.resolve()):
            raise InputError(f"{root} would get a copy of {source}, which holds it. Choose a folder outside.")


def _copy_writable(source: Path, target: Path) -> None:
    """Without permissions, so that the copy of a read-only data set can be corrected."""
    target.mkdir(parents=True)
    for entry in source.iterdir():
        if not entry.name.startswith("."):
            (_copy_writable if entry.is_dir() else shutil.copyfile)(entry, target / entry.name)


def _track(root: Path, files: list[Path | str], data: list[Path]) -> None:
    def call(*command: str | Path) -> None:
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, env=_environment(root))
        if done.returncode:
            raise InputError(f"`{' '.join(map(str, command))[:80]}` failed in {root}:\n{done.stderr}")

    run_dvc = sys.executable, "-m", dvc.__name__
    call("git", "init", "--initial-branch", "main")
    call(*run_dvc, "init")
    call(*run_dvc, "config", "core.analytics", "false")
    files = [*files, ".dvc/config", ".dvc/.gitignore"]
    if data:
        call(*run_dvc, "add", *data)
        files += ["data/.gitignore", *(path.with_suffix(".dvc") for path in data)]
    # Naming the paths keeps whatever else the user has there out of the commit.
    call("git", "add", "--force", *files)
    call("git", "commit", "--message", "Start a seascaffold workspace", "--", *files)


def _environment(root: Path) -> dict[str, str]:
    """`dvc exp run` needs a first commit, even where git does not know the user yet."""
    environment = {**os.environ, "DVC_NO_ANALYTICS": "1"}
    if subprocess.run(["git", "var", "GIT_COMMITTER_IDENT"], cwd=root, capture_output=True).returncode:
        for role in ("AUTHOR", "COMMITTER"):
            environment |= {f"GIT_{role}_NAME": "seascaffold", f"GIT_{role}_EMAIL": "seascaffold@localhost"}
    return environment
