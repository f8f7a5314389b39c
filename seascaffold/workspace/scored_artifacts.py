"""The cached predictions for the validation frames and the benchmark, and the latest model's scores."""

from pathlib import PurePosixPath
from typing import Any

from seascaffold.datasets.versioned import read_json
from seascaffold.report.frame import InspectedFrame, Prediction
from seascaffold.workspace.outputs import Outputs


class ScoredArtifacts:
    """A benchmark frame is named benchmark/SEQUENCE/FRAME. Its image always comes from the working tree."""

    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs
        models = [model for model in outputs.params["scored"] if outputs.find(f"data/predictions/{model}")]
        self._models = sorted(models, key=lambda model: model == "segmenter")
        self.benchmark: dict[str, dict[str, Any]] = {}
        self.validation: dict[str, dict[str, Any]] = {}
        if self._models and (path := outputs.find(f"data/scores/{self._models[-1]}.json")):
            stored = read_json(path)
            for name, details in stored["details"].items():
                score = stored["frames"][name] | details
                if PurePosixPath(details["prediction"]).parts[3] == "benchmark":
                    self.benchmark[f"benchmark/{name}"] = score
                else:
                    self.validation[name] = score

    def predictions(self, place: str) -> dict[str, Prediction]:
        found = {model: self._outputs.find(f"data/predictions/{model}/{place}.png") for model in self._models}
        return {model: Prediction(path) for model, path in found.items() if path}

    def benchmark_frame(self, name: str) -> InspectedFrame:
        score = self.benchmark[name]
        image = self._outputs.root / score["image"]
        return InspectedFrame(
            name,
            "benchmark",
            tuple(score["size"]),
            image,
            image.read_bytes(),
            predictions=self.predictions(name),
            score=score,
        )
