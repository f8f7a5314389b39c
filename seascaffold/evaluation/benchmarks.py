"""A benchmark of either layout: MODS or LaRS."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from seascaffold.datasets.lars import IMAGE_LIST, read_lars
from seascaffold.datasets.mods import read_mods
from seascaffold.errors import InputError
from seascaffold.evaluation.comparison import Rates
from seascaffold.evaluation.lars import evaluate_lars, lars_rates
from seascaffold.evaluation.mods import evaluate_mods
from seascaffold.evaluation.rates import Metrics
from seascaffold.evaluation.summary import mods_rates


class Benchmark(NamedTuple):
    """`score` takes a folder of predictions, and `rates` is for comparing two of its results."""

    score: Callable[[Path], Metrics]
    rates: Rates


def open_benchmark(folder: Path, danger_range: float, camera_height: float) -> Benchmark:
    if (folder / "mods.json").exists():
        score = partial(
            evaluate_mods, read_mods(folder), danger_range=danger_range, camera_height=camera_height
        )
        return Benchmark(score, mods_rates)
    if (folder / IMAGE_LIST).exists():
        return Benchmark(partial(evaluate_lars, read_lars(folder)), lars_rates)
    raise InputError(
        f"{folder} has neither mods.json nor {IMAGE_LIST}. "
        "Give a folder in the MODS layout, or a split of LaRS such as its val/."
    )
