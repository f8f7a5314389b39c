"""Commands that repeat the papers' experiments."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

commands = Typer()


@commands.command()
def blends(
    seeds: Annotated[int, Option(min=1)] = 3,
    steps: Annotated[int, Option(min=1, help="Of every training.")] = 2000,
    jobs: Annotated[int, Option(min=1, help="Experiments to run at once.")] = 1,
) -> None:
    """Compare plain and reweighted training on labels of mixed trust, and print the table."""
    from seascaffold.workspace.blends import run_blends

    print(run_blends(Path(), seeds, steps, jobs))
