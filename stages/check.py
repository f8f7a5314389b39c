"""Stop before any training if the horizons, the annotations or the splits are wrong."""

from pathlib import Path

from seascaffold.checking.findings import worst_first
from seascaffold.checking.logs import check_log
from seascaffold.checking.rules import check_scene
from seascaffold.checking.scene import Scene
from seascaffold.checking.text import require_fit
from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.index import read_index
from seascaffold.datasets.inventory import read_inventory
from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params) -> None:
    scene = Scene(
        read_index(Path("data/frames.json")),
        read_annotations(Path("data/annotations.json")),
        read_horizons(Path("data/horizon.json")),
        read_horizons(Path("data/survey/horizons.json")).get,
    )
    findings = list(check_scene(scene, read_json(Path("data/survey/twins.json"))["frames"]))
    for sources in read_inventory(Path("data/inventory/horizon.json")).horizon:
        findings += check_log(scene, sources, params.horizon.max_gap)
    require_fit(worst_first(findings, params.check.accept), params.data.dataset)
    # Always the same bytes: what depends on them waits for the check, and never reruns because of it.
    write_json(Path("data/check/frames.json"), {"passed": True})


if __name__ == "__main__":
    run(main)
