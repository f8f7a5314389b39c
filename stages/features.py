"""Store a teacher's encoder features and predictions for each training frame."""

from collections import deque
from pathlib import Path

from seascaffold.datasets.frames import Frames
from seascaffold.datasets.horizons import read_horizons
from seascaffold.networks.inference import run_segmenter
from seascaffold.networks.segmenter import Segmenter
from seascaffold.progress import progress
from seascaffold.scaffolding.features import Features, write_features
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.settings.params import Params
from seascaffold.training import ranks
from seascaffold.training.device import choose_device
from stages.common import run


def main(params: Params, student: str, teacher: str) -> None:
    frames, horizons = Frames(Path("data/frames.h5")), read_horizons(Path("data/horizon.json"))
    names = LabelFile(Path("data/labels/partial.h5")).names
    model = choose_device(params.compute).hold(Segmenter.load(Path("models") / teacher))

    def extract(name: str) -> tuple[str, Features]:
        logits, maps = run_segmenter(model, frames[name].image, horizons.get(name))
        levels = [maps[level - 1][0].half().cpu().numpy() for level in params.features.levels]
        return name, Features(levels, logits[0].softmax(0).half().cpu().numpy())

    extracted = progress(ranks.shared_map(extract, names), "Features", len(names))
    if ranks.is_writer():
        write_features(Path(f"data/features/{student}.h5"), extracted, len(names))
    else:
        deque(extracted, maxlen=0)


if __name__ == "__main__":
    run(main)
