"""The `seascaffold` command. Each subcommand imports what it needs, so that `--help` is instant."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from seascaffold.errors import InputError, exit_on_input_error

app = typer.Typer(
    help="Train obstacle perception for autonomous boats from cheap labels.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
TRAIN_EXTRA = {"dvc", "h5py", "pandas", "ruamel", "safetensors", "timm", "torch", "torchvision"}


@app.command()
def init(
    folder: Path,
    preset: Annotated[str, Option(help="demo or fast.")] = "demo",
    data: Annotated[Path | None, Option(help="A data set to train on, in place of the demo.")] = None,
    eval_data: Annotated[Path | None, Option(help="A MODS-layout folder to score on.")] = None,
) -> None:
    """Make a git and DVC workspace, ready for `dvc repro`."""
    from seascaffold.workspace.create import create_workspace

    create_workspace(folder, preset, data, eval_data)
    print(f"The workspace is ready. Go to {folder} and run: dvc repro")


@app.command()
def preset(name: str) -> None:
    """Write presets/NAME.yaml into params.yaml."""
    from seascaffold.workspace.presets import apply_preset

    apply_preset(Path(), name)


@app.command()
def show(
    frame: Annotated[str, Argument(help="Its name, such as voyage-00/0003.")],
    out: Annotated[Path, Option(help="The PNG file to write.")] = Path("frame.png"),
) -> None:
    """Draw a frame's annotation, partial labels, pseudo labels and prediction."""
    from seascaffold.datasets.images import write_image
    from seascaffold.workspace.show import show_frame

    if out.suffix.lower() not in (".png", ".jpg"):
        raise InputError(f"--out {out} must end in .png or .jpg.")
    write_image(out, show_frame(Path(), frame))
    print(f"Wrote {out}")


@app.command()
def evaluate(
    dataset: Annotated[Path, Argument(help="A folder in the MODS layout.")],
    predictions: Annotated[Path, Argument(help="A folder of SEQUENCE/FRAME.png.")],
    json_out: Annotated[Path | None, Option("--json", help="Write the total and every frame here.")] = None,
    danger_range: Annotated[float, Option(min=1, help="The danger zone's radius in metres.")] = 15,
    camera_height: Annotated[float, Option(min=0.01, help="In metres above the water.")] = 1,
) -> None:
    """Score anyone's predictions by the MODS protocol."""
    from seascaffold.datasets.mods import read_mods
    from seascaffold.evaluation.mods import evaluate_mods

    scores = evaluate_mods(read_mods(dataset), predictions, danger_range, camera_height)
    for name, value in scores["total"].items():
        print(f"{name:<18}{value:>10}" if isinstance(value, int) else f"{name:<18}{value:>10.4f}")
    if json_out:
        json_out.parent.mkdir(parents=True, exist_ok=True)
        json_out.write_text(json.dumps(scores, indent=2) + "\n")


@app.command()
def pick(
    count: Annotated[int, Argument(min=1, help="A tenth of the labelled frames is plenty.")] = 30,
) -> None:
    """List varied frames whose boxes are worth checking, for the reweight set."""
    from seascaffold.workspace.pick import pick_frames

    print(*pick_frames(Path(), count), sep="\n")


@app.command()
def blends(
    seeds: Annotated[int, Option(min=1)] = 3,
    steps: Annotated[int, Option(min=1, help="Of every training.")] = 2000,
    jobs: Annotated[int, Option(min=1, help="Experiments to run at once.")] = 1,
) -> None:
    """Compare plain and reweighted training on labels of mixed trust, and print the table."""
    from seascaffold.workspace.blends import run_blends

    print(run_blends(Path(), seeds, steps, jobs))


def main() -> None:
    with exit_on_input_error():
        try:
            app()
        except ModuleNotFoundError as error:
            if str(error.name).partition(".")[0] not in TRAIN_EXTRA:
                raise
            raise InputError(f"This needs {error.name}. Install seascaffold with its train extra.") from None
