"""Rank the unchecked training frames and their boxes, the most likely wrong first."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.index import read_index
from seascaffold.detection.detector import Detector
from seascaffold.detection.evidence import read_evidence
from seascaffold.detection.suspects import frame_suspicions, rank_suspects
from seascaffold.evaluation.ranking import auroc, changed_frames
from seascaffold.settings.params import Params
from seascaffold.training.device import choose_device
from stages.common import run, write_metrics, write_table

LEAST_SCORE = 0.2


def main(params: Params) -> None:
    variant, index = params.detectors[-1], read_index(Path("data/frames.json"))
    classes, labels = read_boxes(Path("data/blend.json"))
    labels = {name: frame for name, frame in labels.items() if not frame.checked}
    evidence = read_evidence(Path(f"data/evidence/{variant}.json"))
    model = choose_device(params.compute).hold(Detector.load(Path("models/detectors") / variant))
    found = model.detect_all({name: index[name].image for name in labels}, LEAST_SCORE)
    suspects = rank_suspects(labels, evidence, found)
    frames = frame_suspicions(labels, suspects)

    write_table(
        Path("data/suspects/frames.csv"),
        [
            {"frame": name, "suspicion": value, "weight": evidence[name].weight, "loss": evidence[name].loss}
            for name, value in frames.items()
        ],
    )
    write_table(
        Path("data/suspects/boxes.csv"),
        [
            {
                "frame": box.frame,
                "suspicion": box.suspicion,
                "problem": box.problem,
                "class": classes[box.label],
            }
            | dict(zip(("x0", "y0", "x1", "y1"), box.box.round(1).tolist(), strict=True))
            for box in suspects
        ],
    )

    changed = changed_frames(read_boxes(Path("data/boxes.json"))[1], labels)
    metrics: dict[str, float] = {"frames": len(labels), "changed_frames": len(changed)}
    if 0 < len(changed) < len(labels):
        losses = {name: evidence[name].loss or 0 for name in labels}
        metrics |= {
            "auroc": round(auroc(frames, changed), 4),
            "auroc_by_loss": round(auroc(losses, changed), 4),
        }
    write_metrics("suspects", metrics)


if __name__ == "__main__":
    run(main)
