"""Train one variant of the detector."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.index import read_index
from seascaffold.detection.crops import read_crops
from seascaffold.detection.evidence import write_evidence
from seascaffold.settings.params import Params
from seascaffold.training import ranks
from stages.common import run
from stages.detector_training import trained_detector
from stages.training import write_losses


def main(params: Params, variant: str) -> None:
    inputs = [Path("data/blend.json"), Path("data/blend_frames.json"), Path("data/crops.json")]
    (classes, labels), index, crops = read_boxes(inputs[0]), read_index(inputs[1]), read_crops(inputs[2])
    weighting = params.weighting[variant]
    with trained_detector(params, classes, labels, index, crops, params.seed, weighting, inputs) as trained:
        model, evidence, history = trained
        by_frame = evidence.by_frame()
        if ranks.is_writer():
            model.save(Path("models/detectors") / variant)
            write_evidence(Path(f"data/evidence/{variant}.json"), by_frame)
            write_losses(f"detector_{variant}", history)


if __name__ == "__main__":
    run(main)
