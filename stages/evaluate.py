"""Score a model: the MODS protocol on the benchmark, and IoU where the validation frames have masks."""

from pathlib import Path

from seascaffold.datasets.inventory import read_validation_masks
from seascaffold.datasets.mods import read_mods
from seascaffold.evaluation.iou import class_iou
from seascaffold.evaluation.mods import evaluate_mods
from seascaffold.settings.data import NO_BENCHMARK
from seascaffold.settings.params import Params
from stages.common import run, write_metrics


def main(params: Params, model: str, report: str) -> None:
    predictions, scores = Path("data/predictions") / model, {}
    if params.data.benchmark != NO_BENCHMARK:
        frames, zone = read_mods(params.data.benchmark), params.evaluate
        mods = evaluate_mods(frames, predictions / "benchmark", zone.danger_range, zone.camera_height)
        scores = mods["total"]
    masks = read_validation_masks(Path("data/inventory/masks.json"))
    scores |= class_iou((mask, predictions / "validation" / f"{name}.png") for name, mask in masks.items())
    write_metrics(report, scores)


if __name__ == "__main__":
    run(main)
