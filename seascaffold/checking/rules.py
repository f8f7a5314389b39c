"""The rules for frames, horizons and annotations, which the `check` command and the `check` stage share."""

from collections.abc import Iterator

from seascaffold.checking.copies import Twins, check_copies
from seascaffold.checking.findings import Finding
from seascaffold.checking.horizons import check_horizons
from seascaffold.checking.reviews import check_reviews
from seascaffold.checking.scene import Scene
from seascaffold.checking.sky import check_sky


def check_scene(scene: Scene, twins: Twins) -> Iterator[Finding]:
    boxes = {name: annotation.boxes for name, annotation in scene.annotations.items()}
    yield from check_copies(scene.index, twins)
    yield from check_horizons(scene)
    yield from check_sky(scene.index, boxes, scene.horizons)
    yield from check_reviews(scene.index, scene.annotations)
