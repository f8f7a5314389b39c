"""Where the data lies."""

from pathlib import Path

from seascaffold.settings.base import Section

NO_BENCHMARK = Path("data/no-benchmark.txt")
"""A stage's dependency must exist, so this file stands for none."""


class Data(Section):
    dataset: Path
    benchmark: Path
