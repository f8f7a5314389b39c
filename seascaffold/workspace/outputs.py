"""Where the stages' outputs lie: in the working tree, or for a revision, in DVC's cache."""

import json
import subprocess
from functools import reduce
from operator import getitem
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from seascaffold.errors import InputError
from seascaffold.workspace.root import workspace_at

Stages = dict[str, dict[str, Any]]


class Outputs:
    """Those that fit together. The `outdated` stages ran on inputs that have been replaced since.

    `params` are not validated, so that a revision with other settings than this version's still opens.
    """

    title = "The workspace"

    def __init__(self, root: Path) -> None:
        self.root = workspace_at(root)
        self.params = self._document("params.yaml")
        if not self.params:
            raise InputError(f"{self.title} has no settings in params.yaml, and so no outputs.")
        locked, declared = (self._document(name).get("stages", {}) for name in ("dvc.lock", "dvc.yaml"))
        self._stages: Stages = {name: stage for name, stage in locked.items() if self._is_on(name, declared)}
        self.outdated = outdated_stages(self._stages)
        self._left_out = set(_hashes({name: self._stages[name] for name in self.outdated}))

    def find(self, path: str) -> Path | None:
        return self._locate(path) if self._left_out.isdisjoint(_with_folders(path)) else None

    def setting(self, stage: str, key: str) -> Any:
        """As the stage ran with it, though params.yaml may have been edited since. Dots part a `key`."""
        used = self._stages.get(stage, {}).get("params", {}).get("params.yaml", {})
        return used[key] if key in used else reduce(getitem, key.split("."), self.params)

    def _is_on(self, name: str, declared: Stages) -> bool:
        """dvc.lock keeps a stage that was turned off, and another may have taken over its output."""
        stage, _, item = name.partition("@")
        setting = str(declared.get(stage, {}).get("foreach")).strip("${}")
        return stage in declared and item in self.params.get(setting, [item])

    def _document(self, name: str) -> dict[str, Any]:
        try:
            return dict(yaml.load(self._read(name), yaml.CSafeLoader) or {})
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise InputError(f"{name} cannot be read. Repair it, or restore it from git: {error}") from None

    def _read(self, name: str) -> bytes:
        return (self.root / name).read_bytes() if (self.root / name).exists() else b""

    def _locate(self, path: str) -> Path | None:
        return self.root / path if (self.root / path).exists() else None


class RevisionOutputs(Outputs):
    """Of a commit, branch, tag or experiment. Nothing is checked out or copied."""

    def __init__(self, root: Path, revision: str) -> None:
        from dvc.exceptions import DvcException
        from dvc.repo import Repo
        from dvc.scm import resolve_rev

        try:
            with Repo(str(root)) as repo:
                self._commit, self._cache = resolve_rev(repo.scm, revision), repo.cache.local
        except DvcException as error:
            raise InputError(
                f"{revision!r} cannot be opened: {error}. Name a commit, or an experiment of `dvc exp list`."
            ) from None
        self.title = revision
        super().__init__(root)
        self._hashes = _hashes(self._stages)
        if not self._hashes:
            raise InputError(f"{revision} has no dvc.lock. Name a commit that was made after `dvc repro`.")
        self._listings: dict[str, dict[str, str]] = {}

    def _read(self, name: str) -> bytes:
        command = ["git", "show", f"{self._commit}:./{name}"]
        return subprocess.run(command, cwd=self.root, capture_output=True).stdout

    def _locate(self, path: str) -> Path | None:
        output = next(filter(self._hashes.get, _with_folders(path)), None)
        if output is None:
            return None
        md5 = self._hashes[path] if output == path else self._listing(output).get(path)
        return self._cached(path, md5) if md5 else None

    def _listing(self, folder: str) -> dict[str, str]:
        if folder not in self._listings:
            entries = json.loads(self._cached(folder, self._hashes[folder]).read_bytes())
            self._listings[folder] = {f"{folder}/{entry['relpath']}": entry["md5"] for entry in entries}
        return self._listings[folder]

    def _cached(self, path: str, md5: str) -> Path:
        file = Path(self._cache.oid_to_path(md5))
        if not file.exists():
            raise InputError(
                f"{path} of {self.title} is not in DVC's cache. "
                "Get it with `dvc fetch --all-commits`, or for an experiment, `dvc exp pull`."
            )
        return file


def outdated_stages(stages: Stages) -> list[str]:
    """Those of dvc.lock that read an output which has been rewritten since, and all that follow them."""
    current = _hashes(stages)
    outdated: Stages = {}
    while True:
        found = {
            name: stage
            for name, stage in stages.items()
            if name not in outdated
            and any(current.get(dep["path"], dep["md5"]) != dep["md5"] for dep in stage.get("deps", []))
        }
        if not found:
            return list(outdated)
        outdated |= found
        current |= dict.fromkeys(_hashes(found), "")


def _hashes(stages: Stages) -> dict[str, str]:
    return {out["path"]: out["md5"] for stage in stages.values() for out in stage.get("outs", [])}


def _with_folders(path: str) -> list[str]:
    return [path, *map(str, PurePosixPath(path).parents)]
