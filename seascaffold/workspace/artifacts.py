"""A workspace's cached outputs by frame, for a notebook and for the inspection page. No network runs."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from seascaffold.datasets.annotation import read_annotations
from seascaffold.datasets.horizons import read_horizons
from seascaffold.datasets.images import size_of
from seascaffold.datasets.index import read_index
from seascaffold.datasets.store import Store
from seascaffold.errors import InputError
from seascaffold.report.frame import InspectedFrame, Prediction
from seascaffold.scaffolding.constraints import pixel_boxes
from seascaffold.scaffolding.features import FeatureFile, Features
from seascaffold.scaffolding.labels import LabelFile
from seascaffold.scaffolding.pseudo_labels import class_similarity, consolidate
from seascaffold.workspace.detector_artifacts import DetectorArtifacts
from seascaffold.workspace.outputs import Outputs, RevisionOutputs
from seascaffold.workspace.scored_artifacts import ScoredArtifacts


class UnknownFrameError(InputError, KeyError):
    __str__ = InputError.__str__


class Artifacts(Mapping[str, InspectedFrame]):
    """The frames of the workspace at `root`, or of one of its commits or experiments, by name."""

    def __init__(self, root: Path | str = ".", revision: str | None = None) -> None:
        self.outputs = RevisionOutputs(Path(root), revision) if revision else Outputs(Path(root))
        find, params = self.outputs.find, self.outputs.params
        index, images = find("data/frames.json"), find("data/frames.h5")
        if not (index and images):
            raise InputError(
                f"{revision or 'The workspace'} has no frames yet. Run `dvc repro` or `dvc pull`."
            )
        self.index, self._images = read_index(index), Store(images)
        self._annotations = read_annotations(path) if (path := find("data/annotations.json")) else {}
        self._horizons = read_horizons(path) if (path := find("data/horizon.json")) else {}

        self.unfinished: list[str] = []
        self._partial = self._open(LabelFile, "data/labels/partial.h5") if params["segmentation"] else None
        self._labelled = set(self._partial.names if self._partial else [])
        rounds = params["rounds"] if self._partial else {}
        self._pseudo = {
            key: file for key in rounds if (file := self._open(LabelFile, f"data/labels/{key}.h5"))
        }
        self._features = {
            key: seen for key in rounds if (seen := self._open(FeatureFile, f"data/features/{key}.h5"))
        }
        self._detector = DetectorArtifacts(self.outputs)
        self._scored = ScoredArtifacts(self.outputs)

    def __iter__(self) -> Iterator[str]:
        return iter([*self.index, *self._scored.benchmark])

    def __len__(self) -> int:
        return len(self.index) + len(self._scored.benchmark)

    def __contains__(self, name: object) -> bool:
        return name in self.index or name in self._scored.benchmark

    def __getitem__(self, name: str) -> InspectedFrame:
        if name in self._scored.benchmark:
            return self._scored.benchmark_frame(name)
        if name not in self.index:
            raise self.unknown(name)
        info, stored = self.index[name], self._images[name]
        return InspectedFrame(
            name,
            info.split,
            info.size,
            self.outputs.root / info.image,
            stored["jpeg"].tobytes(),
            stored["hull"].view(bool),
            self._annotations.get(name),
            self._horizons.get(name),
            detector=self._detector.frame(name),
            **(self._training(name) if name in self._labelled else self._validation(name)),
        )

    def unknown(self, name: str) -> UnknownFrameError:
        similar = get_close_matches(str(name), self, cutoff=0)
        return UnknownFrameError(f"There is no frame {name!r}. Frames are named like {', '.join(similar)}.")

    def _open[File: (LabelFile, FeatureFile)](self, kind: type[File], output: str) -> File | None:
        path = self.outputs.find(output)
        try:
            return kind(path) if path else None
        except OSError, KeyError:  # its stage is running, or was stopped
            self.unfinished.append(output)
            return None

    def _validation(self, name: str) -> dict[str, Any]:
        predictions = self._scored.predictions(f"validation/{name}")
        return {"predictions": predictions, "score": self._scored.validation.get(name)}

    def _training(self, name: str) -> dict[str, Any]:
        assert self._partial
        partial, teachers = self._partial[name], self.outputs.params["rounds"]
        pseudo = {student: labels[name] for student, labels in self._pseudo.items()}
        features = {student: store[name] for student, store in self._features.items()}
        similarity, last = None, next(reversed(pseudo or features), "")
        if last in features and features[last].levels and name in self._annotations:
            similarity = self._similarity(name, last, features[last], pseudo.get(last, partial).allowed)
        return {
            "partial": partial,
            "pseudo": pseudo,
            "similarity": similarity,
            "predictions": {teachers[key]: Prediction(seen.prediction) for key, seen in features.items()},
        }

    def _similarity(self, name: str, student: str, features: Features, allowed: np.ndarray) -> np.ndarray:
        power = self.outputs.setting(f"pseudo_labels@{student}", "pseudo_labels")["prediction_power"]
        boxes = pixel_boxes(self._annotations[name].resized(size_of(allowed[0])).boxes)
        return class_similarity(features.levels, consolidate(features.prediction, allowed, power), boxes)
