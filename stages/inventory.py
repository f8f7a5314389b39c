"""List the data set's files by part, so that a later stage reruns only when its own part changes."""

from pathlib import Path

from seascaffold.datasets.inventory import write_inventory
from seascaffold.datasets.layouts.recognise import open_layout
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    write_inventory(Path("data/inventory"), open_layout(params.data.dataset))


if __name__ == "__main__":
    run(main)
