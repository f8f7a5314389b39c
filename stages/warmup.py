"""Train on the partial labels (eq. 3)."""

from pathlib import Path

from seascaffold.scaffolding.objective import Objective
from seascaffold.settings.params import Params
from stages.common import run
from stages.segmenter_training import new_segmenter, train


def main(params: Params) -> None:
    objective = Objective(new_segmenter(params), params.losses, params.warmup)
    train(params, objective, Path(f"data/labels/{params.supervision.warmup}.h5"), "warmup")


if __name__ == "__main__":
    run(main)
