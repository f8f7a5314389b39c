"""Train on the partial labels (eq. 3)."""

from pathlib import Path

from seascaffold.scaffolding.objective import Objective
from seascaffold.settings.params import Params
from stages.common import run
from stages.segmenter_training import new_segmenter, train


def main(params: Params) -> None:
    labels = Path(f"data/labels/{params.supervision.warmup}.h5")
    train(params, Objective(new_segmenter(params, labels), params.losses, params.warmup), labels, "warmup")


if __name__ == "__main__":
    run(main)
