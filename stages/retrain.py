"""Train a round's student on the pseudo labels of its teacher (eq. 8)."""

from pathlib import Path

from seascaffold.networks.segmenter import Segmenter
from seascaffold.scaffolding.objective import Objective
from seascaffold.settings.params import Params
from stages.common import run
from stages.segmenter_training import new_segmenter, train


def main(params: Params, student: str, teacher: str) -> None:
    labels, afresh = Path(f"data/labels/{student}.h5"), params.retrain.start == "scratch"
    model = new_segmenter(params, labels) if afresh else Segmenter.load(Path("models") / teacher)
    train(params, Objective(model, params.losses, params.retrain), labels, student)


if __name__ == "__main__":
    run(main)
