"""`seascaffold compare`: the metrics of two revisions."""

import math
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.scm import RevError

from seascaffold.errors import InputError
from seascaffold.report.metric_diff import Change, metric_changes
from seascaffold.settings.params import read_params
from seascaffold.settings.tolerances import flatten

WORKSPACE = "workspace"  # DVC's name for the files as they are now


def compare_revisions(root: Path, base: str, revision: str | None) -> list[Change]:
    tolerances = read_params(root / "params.yaml").tolerances
    try:
        with Repo(str(root)) as repo:
            before, after = _metrics(repo, base), _metrics(repo, revision or WORKSPACE)
            if not revision:
                _require_fresh(repo)
    except RevError as error:
        raise InputError(f"{error}. Name a commit or an experiment, and fetch it first.") from None
    except DvcException as error:
        raise InputError(str(error)) from None
    return metric_changes(before, after, tolerances)


def _metrics(repo: Repo, revision: str) -> dict[str, float]:
    """Only those that dvc.yaml declares there, since a stage that is turned off leaves its file behind."""
    with repo.switch(revision):
        files = repo.metrics.show(hide_workspace=False)[""]
    if "error" in files:
        raise InputError(f"cannot list the metrics of {revision}: {files['error']}")
    metrics: dict[str, float | str] = {}
    for path, found in files["data"].items():
        if "error" in found and not isinstance(found["error"], FileNotFoundError):
            raise InputError(f"{path} in {revision} is damaged. Run `dvc repro` there.")
        name = Path(path).with_suffix("").as_posix().removeprefix("metrics/")
        metrics |= flatten({name: found.get("data", {})})
    return {
        name: value for name, value in metrics.items() if not isinstance(value, str) and math.isfinite(value)
    }


def _require_fresh(repo: Repo) -> None:
    """Metrics from before a change would pass it unseen. A branch that was never run is no obstacle."""
    written = [output.stage for output in repo.index.metrics if output.exists]
    needed = {stage for last in written for stage in repo.stage.collect(last.addressing, with_deps=True)}
    if stale := sorted({stage.addressing for stage in needed} & set(repo.status())):
        raise InputError(f"The metrics are out of date. Run `dvc repro` first. Stale: {', '.join(stale)}.")
