"""Checking a data set straight from its files, with no workspace."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from seascaffold.checking.boxes import check_boxes, count_labels
from seascaffold.checking.findings import Finding, Kind, worst_first
from seascaffold.checking.likeness import signature
from seascaffold.checking.logs import check_log
from seascaffold.checking.rules import check_scene
from seascaffold.checking.scene import Scene
from seascaffold.checking.survey import Lookout, find_twins, for_each_frame
from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.annotation_reader import collect_annotations
from seascaffold.datasets.box_reader import collect_boxes
from seascaffold.datasets.description import describe_labels
from seascaffold.datasets.frame_reader import read_frame
from seascaffold.datasets.horizon_reader import voyage_horizons
from seascaffold.datasets.images import read_hull, read_image
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import FrameSources, Inventory
from seascaffold.datasets.labels import label_key
from seascaffold.datasets.layouts.recognise import open_layout
from seascaffold.datasets.threads import in_threads
from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon
from seascaffold.settings.detector import Boxes
from seascaffold.settings.params import Horizon as HorizonSettings


@dataclass
class Audit:
    scene: Scene = field(default_factory=lambda: Scene({}, {}, {}, lambda _: None))
    labels: dict[str, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @contextmanager
    def reading(self, frame: str | None = None) -> Iterator[None]:
        """A file that cannot be used becomes one finding among others."""
        try:
            yield
        except InputError as error:
            self.findings.append(Finding(Kind.unreadable, frame, str(error), stops=True))


def audit_dataset(folder: Path, horizon: HorizonSettings, labels: Boxes | None, accepted: list[str]) -> Audit:
    """Without `labels`, every label in use is a class, as in a new workspace."""
    audit, inventory = Audit(), open_layout(folder)
    index, signatures = _read_images(audit, inventory.frames)
    if not audit.findings:  # a missing frame would make its labels look like strays
        audit.scene = scene = _read_scene(audit, inventory, index, horizon)
        audit.findings += check_scene(scene, find_twins(index, signatures))
        for sources in inventory.horizon:
            with audit.reading():
                audit.findings += check_log(scene, sources, horizon.max_gap)
        with audit.reading():
            _check_boxes(audit, inventory, labels)
    if any(finding.kind is Kind.unreadable for finding in audit.findings):  # it may hold their entries
        absent = Kind.unreviewed, Kind.no_validation
        audit.findings = [finding for finding in audit.findings if finding.kind not in absent]
    audit.findings = worst_first(audit.findings, accepted)
    return audit


def _read_images(
    audit: Audit, cameras: list[FrameSources]
) -> tuple[dict[str, FrameInfo], dict[str, np.ndarray]]:
    signatures = {}

    def look(camera: FrameSources, name: str, hull: np.ndarray | None) -> FrameInfo | None:
        with audit.reading(name):
            info, image = read_frame(camera, name, hull)
            signatures[name] = signature(image)
            return info

    return {name: info for name, info in for_each_frame(cameras, look, "images").items() if info}, signatures


def _read_scene(
    audit: Audit, inventory: Inventory, index: dict[str, FrameInfo], settings: HorizonSettings
) -> Scene:
    lookout = Lookout(settings.from_image, settings.field_of_view, settings.image_band)
    hulls = {name: camera.hull for camera in inventory.frames if camera.hull for name in camera.images}
    hull_in = lru_cache(maxsize=2)(read_hull)

    @cache
    def seen(name: str) -> Horizon | None:
        return lookout.horizon(read_image(index[name].image), hull_in(hulls[name]) if name in hulls else None)

    annotations: dict[str, Annotation] = {}
    horizons: dict[str, Horizon] = {}
    for file in inventory.annotations:
        with audit.reading():
            annotations |= collect_annotations([file], index)
    for sources in inventory.horizon:
        with audit.reading():
            horizons |= dict(
                voyage_horizons(sources, index, settings.band, settings.field_of_view, settings.max_gap)
            )
    unmeasured = [name for name in index if name not in horizons and settings.from_image]
    estimates = in_threads(partial(seen, name) for name in unmeasured)
    horizons |= {name: estimate for name, estimate in zip(unmeasured, estimates, strict=True) if estimate}
    return Scene(index, annotations, horizons, seen)


def _check_boxes(audit: Audit, inventory: Inventory, labels: Boxes | None) -> None:
    scene, in_use = audit.scene, describe_labels(inventory)
    frames = {}
    if in_use.class_names:
        labels = labels or Boxes(classes=in_use.class_names, background=[])
        known = set(map(label_key, labels.classes + labels.background))
        unmapped = [label for label in in_use.class_names if label_key(label) not in known]
        classes = labels.classes + unmapped
        frames = collect_boxes(inventory.boxes, scene.index, classes, labels.background)
        audit.labels = count_labels(classes, frames)
        audit.findings += check_boxes(scene.index, scene.horizons, classes, frames, unmapped)
    labelled = [*frames, *(scene.annotations if in_use.has_water_edges else [])]
    if not any(scene.index[name].split == "train" for name in labelled):
        raise InputError(
            "No training frame has water edges or boxes with classes. Add some: see docs/data.md."
        )
