"""The detector's cached outputs by frame: its labels and crops, and what the last variant made of them."""

import csv
from collections import defaultdict
from pathlib import Path

from seascaffold.datasets.boxes import FrameBoxes, read_boxes
from seascaffold.datasets.versioned import read_json
from seascaffold.detection.crops import Crop, read_crops
from seascaffold.report.frame import DetectorFrame, Mark, WeightedCrop
from seascaffold.workspace.outputs import Outputs


class DetectorArtifacts:
    def __init__(self, outputs: Outputs) -> None:
        variants = outputs.params["detectors"]

        def find(path: str) -> Path | None:
            return outputs.find(path) if variants else None

        self._classes: list[str] = []
        self._labels: dict[str, FrameBoxes] = {}
        for path in filter(None, map(find, ["data/boxes.json", "data/blend.json"])):
            self._classes, labels = read_boxes(path)
            self._labels |= labels

        self._crops: dict[str, list[Crop]] = defaultdict(list)
        if crops := find("data/crops.json"):
            planned = read_crops(crops)
            for crop in planned.certain + planned.background:
                self._crops[crop.frame].append(crop)

        # As plain JSON, since the module that writes it imports torch.
        evidence = variants and find(f"data/evidence/{variants[-1]}.json")
        self._evidence = read_json(evidence)["frames"] if evidence else {}
        self._suspects: dict[str, list[tuple[float, Mark]]] = defaultdict(list)
        if self._evidence and (suspects := find("data/suspects/boxes.csv")):
            self._read_suspects(suspects)

    def _read_suspects(self, path: Path) -> None:
        with path.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                # The table has an apostrophe before a name that a spreadsheet would run.
                name = row["frame"] if row["frame"] in self._labels else row["frame"][1:]
                box = [float(row[corner]) for corner in ("x0", "y0", "x1", "y1")]
                mark = Mark(f"{row['problem'].capitalize()} {row['class']}", box)
                self._suspects[name].append((float(row["suspicion"]), mark))

    def frame(self, name: str) -> DetectorFrame | None:
        if name not in self._labels:
            return None
        evidence = self._evidence.get(name, {})
        weights: dict[int | None, float | None] = dict(enumerate(evidence.get("box_weights", [])))
        weights[None] = evidence.get("weight")
        crops = [WeightedCrop(crop.window, crop.box, weights.get(crop.box)) for crop in self._crops[name]]
        return DetectorFrame(self._classes, self._labels[name], crops, weights[None], self._suspects[name])
