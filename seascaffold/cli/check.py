"""The command that audits a data set."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from seascaffold.errors import InputError

commands = Typer()


@commands.command()
def check(
    dataset: Annotated[Path, Argument(help="A data set's folder. It is only read.")],
    out: Annotated[
        Path | None, Option(help="For the pictures and report.json; by default a new temporary folder.")
    ] = None,
    params: Annotated[
        Path | None, Option(help="A params.yaml; by default this workspace's, if DATASET is its data.")
    ] = None,
    accept: Annotated[list[str] | None, Option(help="A kind of problem that is no error here.")] = None,
) -> None:
    """Audit a data set before any training. Exits with 1 when training would be wrong."""
    from seascaffold.checking.audit import audit_dataset
    from seascaffold.checking.report import write_report
    from seascaffold.settings.params import read_params
    from seascaffold.workspace.template import PIPELINE

    if out and out.resolve().is_relative_to(dataset.resolve()):
        raise InputError(f"--out {out} is inside the data set. Choose a folder outside it.")
    own = Path("params.yaml")
    in_workspace = own.is_file() and Path("stages/check.py").is_file()
    if not params and in_workspace and read_params(own).data.dataset.resolve() == dataset.resolve():
        params = own
    settings = read_params(params or PIPELINE / own)
    labels = settings.boxes if params and settings.detection else None
    audit = audit_dataset(dataset, settings.horizon, labels, settings.check.accept + (accept or []))

    out = out or Path(tempfile.mkdtemp(prefix="seascaffold-check-"))
    out.mkdir(parents=True, exist_ok=True)
    print(f"{'settings:':<13}{params or 'the defaults'}\n{write_report(audit, out)}")
    if any(finding.stops for finding in audit.findings):
        raise Exit(1)
