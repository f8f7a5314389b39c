"""The benchmark's frames, with their cached predictions and scores."""

from collections.abc import Sequence

from seascaffold.datasets.mods import read_mods
from seascaffold.report.frame import InspectedFrame, Prediction
from seascaffold.workspace.outputs import Outputs


class BenchmarkArtifacts:
    """The images always come from the working tree. The scores are those of the last of the `models`."""

    def __init__(self, outputs: Outputs, models: Sequence[str]) -> None:
        self._outputs = outputs
        self._models = [model for model in models if outputs.find(f"data/predictions/{model}")]
        folder = outputs.root / outputs.params["data"]["benchmark"]
        frames = read_mods(folder) if self._models and folder.is_dir() else []
        self.frames = {f"benchmark/{frame.name}": frame for frame in frames}

    def frame(self, name: str) -> InspectedFrame:
        frame, find = self.frames[name], self._outputs.find
        found = {model: find(f"data/predictions/{model}/{name}.png") for model in self._models}
        return InspectedFrame(
            name,
            "benchmark",
            frame.truth.camera.size,
            frame.image,
            frame.image.read_bytes(),
            predictions={model: Prediction(path) for model, path in found.items() if path},
        )
