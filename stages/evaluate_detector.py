"""Score each detector on the whole validation frames."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.index import read_index
from seascaffold.detection.detector import Detector
from seascaffold.evaluation.average_precision import average_precision
from seascaffold.settings.params import Params
from seascaffold.training.device import choose_device
from stages.common import run, write_metrics, write_table


def main(params: Params) -> None:
    index, (classes, labels) = read_index(Path("data/frames.json")), read_boxes(Path("data/boxes.json"))
    truth = {name: frame for name, frame in labels.items() if index[name].split == "val"}
    scores, curves = {}, []
    for variant in params.detectors:
        model = choose_device(params.compute).hold(Detector.load(Path("models/detectors") / variant))
        found = model.detect_all({name: index[name].image for name in truth})
        scores[variant], rows = average_precision(classes, truth, found)
        curves += [{"curve": f"{variant}: {row.pop('class')}"} | row for row in rows]
    if not curves:
        print(f"No validation frame has a box of {', '.join(classes)}, so nothing is scored.")
    write_metrics("detector", scores)
    write_table(Path("metrics/precision_recall.csv"), curves)


if __name__ == "__main__":
    run(main)
