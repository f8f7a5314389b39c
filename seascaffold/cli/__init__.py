"""The `seascaffold` command. Each subcommand imports what it needs, so that `--help` is instant."""

import typer

from seascaffold.cli import (
    check,
    deployment,
    experiments,
    inspection,
    metrics,
    models,
    recordings,
    scores,
    workspace,
)
from seascaffold.errors import InputError, exit_on_input_error

app = typer.Typer(
    help="Train obstacle perception for autonomous boats from cheap labels.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (recordings, check, workspace, inspection, scores, metrics, deployment, models, experiments):
    app.add_typer(group.commands)

TRAIN_EXTRA = {
    "dvc",
    "h5py",
    "onnx",
    "onnxscript",
    "ruamel",
    "safetensors",
    "timm",
    "torch",
    "torchvision",
}


def main() -> None:
    with exit_on_input_error():
        try:
            app()
        except ModuleNotFoundError as error:
            if str(error.name).partition(".")[0] not in TRAIN_EXTRA:
                raise
            raise InputError(f"This needs {error.name}. Install seascaffold with its train extra.") from None
