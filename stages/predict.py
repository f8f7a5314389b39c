"""Segment the benchmark and the validation frames, each at its own size."""

from pathlib import Path

from seascaffold.datasets.classes import paint
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.images import read_image, write_image
from seascaffold.datasets.index import read_index
from seascaffold.datasets.mods import read_mods
from seascaffold.networks.inference import segment
from seascaffold.networks.segmenter import Segmenter
from seascaffold.progress import progress
from seascaffold.settings.data import NO_BENCHMARK
from seascaffold.settings.params import Params
from seascaffold.training import ranks
from seascaffold.training.device import choose_device
from stages.common import run


def main(params: Params, name: str) -> None:
    model = choose_device(params.compute).hold(Segmenter.load(Path("models") / name))
    out = Path("data/predictions") / name
    out.mkdir(parents=True, exist_ok=True)

    horizons = read_horizons(Path("data/horizon.json"))
    validation = {
        key: info for key, info in read_index(Path("data/frames.json")).items() if info.split == "val"
    }
    for key, info in progress(ranks.share_of(list(validation.items())), "Validation"):
        classes = segment(model, read_image(info.image), horizons.get(key), params.predict)
        write_image(out / "validation" / f"{key}.png", paint(classes))

    if params.data.benchmark != NO_BENCHMARK:
        for frame in progress(ranks.share_of(read_mods(params.data.benchmark)), "Benchmark"):
            classes = segment(model, read_image(frame.image), frame.horizon(band_degrees=0), params.predict)
            write_image(out / "benchmark" / f"{frame.name}.png", paint(classes))


if __name__ == "__main__":
    run(main)
