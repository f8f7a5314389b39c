"""Commands that score predictions."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

commands = Typer()


@commands.command()
def evaluate(
    dataset: Annotated[Path, Argument(help="A folder in the MODS layout.")],
    predictions: Annotated[Path, Argument(help="A folder of SEQUENCE/FRAME.png.")],
    against: Annotated[
        Path | None, Option(help="Another model's predictions: give the difference, with an interval.")
    ] = None,
    json_out: Annotated[Path | None, Option("--json", help="Write the total and every frame here.")] = None,
    danger_range: Annotated[float, Option(min=1, help="The danger zone's radius in metres.")] = 15,
    camera_height: Annotated[float, Option(min=0.01, help="In metres above the water.")] = 1,
) -> None:
    """Score anyone's predictions by the MODS protocol."""
    from seascaffold.datasets.mods import read_mods
    from seascaffold.evaluation.comparison import compare
    from seascaffold.evaluation.mods import evaluate_mods
    from seascaffold.evaluation.printing import format_comparison, format_scores

    frames = read_mods(dataset)
    scores = evaluate_mods(frames, predictions, danger_range, camera_height)
    print(format_scores(scores))
    if against:
        other = evaluate_mods(frames, against, danger_range, camera_height)
        scores["against"] = compare([scores["frames"]], [other["frames"]])
        print(f"\n{format_comparison(scores['against'])}")
    if json_out:
        scores.pop("details", None)
        json_out.parent.mkdir(parents=True, exist_ok=True)
        json_out.write_text(json.dumps(scores, indent=2) + "\n")
