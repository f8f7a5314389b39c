"""Commands that make a workspace and keep it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from seascaffold.workspace.root import workspace_at

commands = Typer()


@commands.command()
def init(
    folder: Annotated[Path, Argument(help="It is made if need be. No file in it is overwritten.")],
    preset: Annotated[str, Option(help="demo, fast or paper.")] = "demo",
    data: Annotated[Path | None, Option(help="A data set to train on, in place of the demo.")] = None,
    eval_data: Annotated[Path | None, Option(help="A MODS-layout folder to score on.")] = None,
) -> None:
    """Make a git and DVC workspace, ready for `dvc repro`."""
    from seascaffold.workspace.create import create_workspace

    create_workspace(folder, preset, data, eval_data)
    print(f"The workspace is ready. Go to {folder} and run: dvc repro")


@commands.command()
def upgrade(
    overwrite: Annotated[bool, Option("--overwrite", help="Also replace edits that git has saved.")] = False,
) -> None:
    """Refresh this workspace's code from the installed version. Its settings and data stay."""
    from seascaffold.workspace.upgrade import upgrade_workspace

    files, settings = upgrade_workspace(workspace_at(), overwrite)
    for path, content in files.items():
        print("Removed" if content is None else "Wrote", path)
    for name in settings:
        print("Added the setting", name)
    print("`dvc status` lists the stages to rerun." if files or settings else "The workspace is up to date.")


@commands.command()
def preset(name: Annotated[str, Argument(help="demo, fast, paper, or one of your own.")]) -> None:
    """Write presets/NAME.yaml into params.yaml."""
    from seascaffold.workspace.presets import apply_preset

    apply_preset(workspace_at(), name)
    print(f"Wrote {name} into params.yaml. `git diff` shows the changes.")


@commands.command()
def pick(
    count: Annotated[int, Argument(min=1, help="A tenth of the labelled frames is plenty.")] = 30,
) -> None:
    """List varied frames whose boxes are worth checking, for the reweight set."""
    from seascaffold.workspace.pick import pick_frames

    print(*pick_frames(workspace_at(), count), sep="\n")
