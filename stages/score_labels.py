"""Score each round's pseudo labels against the dense masks. No other stage depends on this report."""

from pathlib import Path

from seascaffold.evaluation.iou import iou_rates, pixel_counts
from seascaffold.evaluation.rates import rounded, summed
from seascaffold.progress import progress
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.settings.params import Params
from stages.common import run, write_metrics


def main(params: Params) -> None:
    source, scores = Path("data/labels/dense.h5"), {}
    dense = LabelFile(source)
    for student in params.rounds:
        labels = LabelFile(Path(f"data/labels/{student}.h5"))
        counts = [
            pixel_counts(dense[name].classes, labels[name].classes, source)
            for name in progress(labels.names, "Scoring labels")
        ]
        scores[student] = rounded(iou_rates(summed(counts)))
    write_metrics("pseudo_labels", scores)


if __name__ == "__main__":
    run(main)
