"""Put the chosen round's model where users look for it, with the odds that it decides by."""

import shutil
from pathlib import Path

from seascaffold.networks.decision import save_odds
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    final = Path("models/segmenter")
    shutil.copytree(Path("models") / params.segmenter, final, copy_function=shutil.copyfile)
    save_odds(final, params.predict)


if __name__ == "__main__":
    run(main)
