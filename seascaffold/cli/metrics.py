"""Commands that compare metrics."""

from typing import Annotated

from typer import Argument, Exit, Typer

from seascaffold.workspace.root import workspace_at

commands = Typer()


@commands.command()
def compare(
    base: Annotated[str, Argument(help="A commit, branch, tag or experiment.")],
    revision: Annotated[str | None, Argument(help="Another, in place of the workspace.")] = None,
) -> None:
    """Print the change in metrics since BASE as Markdown, and fail past the tolerances in params.yaml."""
    from seascaffold.report.metric_diff import markdown
    from seascaffold.workspace.compare import compare_revisions

    changes = compare_revisions(workspace_at(), base, revision)
    print(markdown(changes, base))
    if any(change.fails for change in changes):
        raise Exit(1)
