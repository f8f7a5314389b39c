"""Commands that score predictions."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

commands = Typer()


@commands.command()
def evaluate(
    dataset: Annotated[Path, Argument(help="A folder in the MODS layout, or a split of LaRS.")],
    predictions: Annotated[Path, Argument(help="A folder of SEQUENCE/FRAME.png; for LaRS, of FRAME.png.")],
    against: Annotated[
        Path | None,
        Option(exists=True, help="Another model's predictions: give the difference, with an interval."),
    ] = None,
    json_out: Annotated[Path | None, Option("--json", help="Write the total and every frame here.")] = None,
    danger_range: Annotated[float, Option(min=1, help="The danger zone's radius in metres.")] = 15,
    camera_height: Annotated[float, Option(min=0.01, help="In metres above the water.")] = 1,
) -> None:
    """Score anyone's predictions by the protocol of MODS or LaRS."""
    from seascaffold.evaluation.benchmarks import open_benchmark
    from seascaffold.evaluation.comparison import compare
    from seascaffold.evaluation.printing import format_comparison, format_scores

    benchmark = open_benchmark(dataset, danger_range, camera_height)
    scores = benchmark.score(predictions)
    print(format_scores(scores))
    if against:
        scores["against"] = compare([scores["frames"]], [benchmark.score(against)["frames"]], benchmark.rates)
        print(f"\n{format_comparison(scores['against'])}")
    if json_out:
        scores.pop("details", None)
        json_out.parent.mkdir(parents=True, exist_ok=True)
        json_out.write_text(json.dumps(scores, indent=2) + "\n")
