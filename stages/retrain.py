"""Train a round's student on the pseudo labels of its teacher (eq. 8)."""

from pathlib import Path

from seascaffold.networks.saved import load_segmenter
from seascaffold.scaffolding.objectives import RetrainObjective
from seascaffold.settings.params import Params
from stages.common import run
from stages.segmenter_training import new_segmenter, train


def main(params: Params, student: str, teacher: str) -> None:
    afresh = params.retrain.start == "scratch"
    model = new_segmenter(params) if afresh else load_segmenter(Path("models") / teacher)
    objective = RetrainObjective(model, params.losses, params.retrain)
    train(params, objective, Path(f"data/labels/{student}.h5"), student)


if __name__ == "__main__":
    run(main)
