"""Stop before a detector trains if its boxes are wrong."""

from pathlib import Path

from seascaffold.checking.boxes import check_boxes
from seascaffold.checking.findings import worst_first
from seascaffold.checking.text import require_fit
from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.index import read_index
from seascaffold.datasets.versioned import write_json
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    index, horizons = read_index(Path("data/frames.json")), read_horizons(Path("data/horizon.json"))
    findings = check_boxes(index, horizons, *read_boxes(Path("data/boxes.json")))
    require_fit(worst_first(findings, params.check.accept), params.data.dataset)
    write_json(Path("data/check/boxes.json"), {"passed": True})


if __name__ == "__main__":
    run(main)
