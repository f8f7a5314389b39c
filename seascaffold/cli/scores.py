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
