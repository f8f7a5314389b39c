"""The command that shows what the pipeline made of each frame."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from seascaffold.errors import InputError

commands = Typer()
USUAL_WORST = 50


@commands.command()
def inspect(
    frames: Annotated[
        list[str] | None, Argument(help="Names, voyages or patterns such as 'bay/00*'. Default: all.")
    ] = None,
    against: Annotated[str | None, Option(metavar="REV", help="A commit or experiment to compare.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The page's folder.")] = Path("inspection"),
    cvat: Annotated[Path | None, Option(metavar="DIR", help="Write a CVAT task, and no page.")] = None,
    worst: Annotated[
        int | None, Option(min=1, help=f"Frames in the task. Default: those named, or {USUAL_WORST}.")
    ] = None,
    by: Annotated[
        str | None, Option(help="One signal: uncertain, empty-box, unboxed, weight, suspect, fp, fn or edge.")
    ] = None,
) -> None:
    """Write a page of labels, pseudo labels and errors, or export the worst frames to CVAT."""
    if not cvat and (worst or by):
        raise InputError("--worst and --by choose frames to export. Add --cvat DIR.")
    if cvat and against:
        raise InputError("--cvat exports the working tree's labels. Leave out --against.")
    if cvat:
        from seascaffold.workspace.corrections import export_frames

        names = export_frames(cvat, frames or [], worst or (USUAL_WORST if by or not frames else None), by)
        tasks = " and ".join(str(file.parent) for file in sorted(cvat.rglob("images.zip"), reverse=True))
        print(*names, f"Wrote these frames for CVAT to {tasks}. See docs/inspect.md.", sep="\n")
    else:
        from seascaffold.workspace.inspection import write_page

        page, notes = write_page(out, frames or [], against)
        print(*notes, f"Open {page.resolve().as_uri()}", sep="\n")
