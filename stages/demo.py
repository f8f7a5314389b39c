"""Render the demo's data set and benchmark."""

from pathlib import Path

from seascaffold.datasets.demo.write import write_demo
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    demo = params.demo
    write_demo(
        Path("data/demo/dataset"),
        Path("data/demo/benchmark"),
        seed=demo.seed,
        size=(demo.width, demo.height),
        voyages=demo.voyages,
        frames_per_voyage=demo.frames_per_voyage,
        test_sequences=demo.test_sequences,
    )


if __name__ == "__main__":
    run(main)
