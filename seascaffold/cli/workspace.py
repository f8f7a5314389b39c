"""Commands that make a workspace and look into it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from seascaffold.errors import InputError

commands = Typer()


@commands.command()
def init(
    folder: Path,
    preset: Annotated[str, Option(help="demo, fast or paper.")] = "demo",
    data: Annotated[Path | None, Option(help="A data set to train on, in place of the demo.")] = None,
    eval_data: Annotated[Path | None, Option(help="A MODS-layout folder to score on.")] = None,
) -> None:
    """Make a git and DVC workspace, ready for `dvc repro`."""
    from seascaffold.workspace.create import create_workspace

    create_workspace(folder, preset, data, eval_data)
    print(f"The workspace is ready. Go to {folder} and run: dvc repro")


@commands.command()
def preset(name: str) -> None:
    """Write presets/NAME.yaml into params.yaml."""
    from seascaffold.workspace.presets import apply_preset

    apply_preset(Path(), name)


@commands.command()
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


@commands.command()
def pick(
    count: Annotated[int, Argument(min=1, help="A tenth of the labelled frames is plenty.")] = 30,
) -> None:
    """List varied frames whose boxes are worth checking, for the reweight set."""
    from seascaffold.workspace.pick import pick_frames

    print(*pick_frames(Path(), count), sep="\n")
