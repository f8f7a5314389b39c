"""Score a model by the MODS protocol, on the benchmark or else on the validation frames, and by IoU."""

from pathlib import Path

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import read_inventory, read_validation_masks
from seascaffold.datasets.mods import read_mods
from seascaffold.datasets.versioned import write_json
from seascaffold.evaluation.iou import class_iou
from seascaffold.evaluation.mods import evaluate_mods
from seascaffold.evaluation.own_labels import evaluate_own_labels, headlines, validation_scenes
from seascaffold.evaluation.printing import format_own_scores
from seascaffold.settings.data import NO_BENCHMARK
from seascaffold.settings.params import Params
from stages.common import run, write_metrics


def main(params: Params, model: str, report: str) -> None:
    predictions = Path("data/predictions") / model
    zone = params.evaluate.danger_range, params.evaluate.camera_height
    if params.data.benchmark != NO_BENCHMARK:
        scores = evaluate_mods(read_mods(params.data.benchmark), predictions / "benchmark", *zone)
        metrics = scores["total"]
    else:
        scenes = validation_scenes(
            read_index(Path("data/frames.json")),
            read_annotations(Path("data/annotations.json")),
            read_horizons(Path("data/horizon.json")),
            read_inventory(Path("data/inventory/frames.json")).frames,
            read_inventory(Path("data/inventory/horizon.json")).horizon,
        )
        scores = evaluate_own_labels(scenes, predictions / "validation", *zone)
        metrics = headlines(scores)
        print(format_own_scores(metrics, *zone))
    write_json(Path(f"data/scores/{model}.json"), scores)
    masks = read_validation_masks(Path("data/inventory/masks.json"))
    ious = class_iou((mask, predictions / "validation" / f"{name}.png") for name, mask in masks.items())
    write_metrics(report, metrics | ious)


if __name__ == "__main__":
    run(main)
