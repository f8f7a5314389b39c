"""A workspace's cached outputs by frame, for a notebook and for the inspection page. No network runs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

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
from seascaffold.scaffolding.labels import LabelFile, Labels
from seascaffold.scaffolding.pseudo_labels import frame_similarity
from seascaffold.settings.segmenter import PseudoLabels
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
            raise InputError(f"{self.outputs.title} has no frames yet. Run `dvc repro` or `dvc pull`.")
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
        frame = InspectedFrame(
            name,
            info.split,
            info.size,
            self.outputs.root / info.image,
            stored["jpeg"].tobytes(),
            stored["hull"].view(bool),
            self._annotations.get(name),
            self._horizons.get(name),
            detector=self._detector.frame(name),
        )
        return self._with_training(frame) if name in self._labelled else self._with_validation(frame)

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

    def _with_validation(self, frame: InspectedFrame) -> InspectedFrame:
        predictions = self._scored.predictions(f"validation/{frame.name}")
        return replace(frame, predictions=predictions, score=self._scored.validation.get(frame.name))

    def _with_training(self, frame: InspectedFrame) -> InspectedFrame:
        assert self._partial
        partial, teachers = self._partial[frame.name], self.outputs.params["rounds"]
        pseudo = {student: labels[frame.name] for student, labels in self._pseudo.items()}
        features = {student: store[frame.name] for student, store in self._features.items()}
        last = next(reversed(pseudo or features), "")
        return replace(
            frame,
            partial=partial,
            pseudo=pseudo,
            similarity=self._similarity(last, frame, features[last], partial) if last in features else None,
            predictions={teachers[key]: Prediction(seen.prediction) for key, seen in features.items()},
        )

    def _similarity(
        self, student: str, frame: InspectedFrame, features: Features, partial: Labels
    ) -> np.ndarray | None:
        """What `pseudo_labels` takes the softmax of. Dense labels leave nothing for it to decide."""
        stage = f"pseudo_labels@{student}"
        is_dense = self.outputs.setting(stage, "supervision.rounds") == "dense"
        if is_dense or not (features.levels and frame.annotation):
            return None
        settings = PseudoLabels.model_validate(self.outputs.setting(stage, "pseudo_labels"))
        boxes = pixel_boxes(frame.annotation.resized(size_of(frame.image)).boxes)
        return frame_similarity(frame.image, features, partial, boxes, settings)
