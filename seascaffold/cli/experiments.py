"""Commands that repeat the papers' experiments."""

from typing import Annotated

from typer import Argument, Option, Typer

from seascaffold.workspace.root import workspace_at

commands = Typer()
Jobs = Annotated[int, Option(min=1, help="Experiments to run at once.")]


@commands.command()
def tables(
    numbers: Annotated[
        list[int] | None, Argument(min=1, max=4, help="Of the tables; all by default.")
    ] = None,
    seeds: Annotated[int, Option(min=1)] = 1,
    epochs: Annotated[int | None, Option(min=1, help="Of a round, in place of retrain.epochs.")] = None,
    jobs: Jobs = 1,
) -> None:
    """Run the segmenter's ablations, networks, rounds and dense baseline, and print the tables."""
    from seascaffold.workspace.tables import run_tables

    print(run_tables(workspace_at(), numbers or [1, 2, 3, 4], seeds, epochs, jobs))


@commands.command()
def blends(
    seeds: Annotated[int, Option(min=1)] = 3,
    steps: Annotated[int, Option(min=1, help="Of every training.")] = 2000,
    jobs: Jobs = 1,
) -> None:
    """Compare plain and reweighted training on labels of mixed trust, and print the table."""
    from seascaffold.workspace.blends import run_blends

    print(run_blends(workspace_at(), seeds, steps, jobs))
