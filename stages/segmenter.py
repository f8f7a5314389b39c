"""Put the chosen round's model where users look for it."""

import shutil
from pathlib import Path

from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    shutil.copytree(Path("models") / params.segmenter, "models/segmenter", copy_function=shutil.copyfile)


if __name__ == "__main__":
    run(main)
