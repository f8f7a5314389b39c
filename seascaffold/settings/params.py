"""params.yaml as a whole."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from seascaffold.errors import InputError
from seascaffold.settings import detector as det
from seascaffold.settings import segmenter as seg
from seascaffold.settings.base import Count, NonNegative, Positive, Section, Side, Whole
from seascaffold.settings.data import Data
from seascaffold.settings.network import Network
from seascaffold.settings.tolerances import Tolerances
from seascaffold.settings.training import Compute
from seascaffold.strict_yaml import load_yaml

Name = Annotated[str, Field(pattern=r"^\w+$")]


class Demo(Section):
    seed: Whole
    width: Side
    height: Side
    voyages: Annotated[Count, Field(ge=2)]
    frames_per_voyage: Count
    test_sequences: Count


class Frames(Section):
    width: Side
    height: Side


class Horizon(Section):
    band: Annotated[NonNegative, Field(le=20)]
    field_of_view: Annotated[Positive, Field(lt=180)]
    max_gap: Positive
    from_image: bool
    image_band: Annotated[Positive, Field(le=20)]


class Check(Section):
    accept: list[str]


class Evaluate(Section):
    danger_range: Positive
    camera_height: Positive


class Params(Section):
    format: Literal[1]
    seed: Whole
    compute: Compute
    data: Data
    render: list[Literal["demo"]]
    demo: Demo
    frames: Frames
    horizon: Horizon
    check: Check
    segmentation: Annotated[list[Literal["weak"]], Field(max_length=1)]
    masks: Annotated[list[Literal["dense"]], Field(max_length=1)]
    supervision: seg.Supervision
    partial_labels: seg.PartialLabels
    network: Network
    augmentation: seg.Augmentation
    losses: seg.Losses
    warmup: seg.Phase
    features: seg.Features
    pseudo_labels: seg.PseudoLabels
    retrain: seg.Retrain
    rounds: dict[Name, Name]
    segmenter: Name
    predict: seg.Predict
    scored: dict[Name, Name]
    evaluate: Evaluate
    detection: Annotated[list[Literal["boxes", "stand_in"]], Field(max_length=1)]
    detectors: list[Name]
    boxes: det.Boxes
    stand_ins: list[Literal["stand_in"]]
    stand_in: det.StandIn
    blend: det.Blend
    crops: det.Crops
    retinanet: det.RetinaNet
    detector: det.DetectorTraining
    weighting: dict[Name, det.Weighting]
    propose: det.Propose
    tolerances: Tolerances

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        if not self.segmentation and (self.rounds or self.scored):
            raise ValueError("segmentation is empty, so set rounds and scored to {} too")
        if not self.segmentation:
            return self
        if "dense" in dict(self.supervision).values() and not self.masks:
            raise ValueError("supervision: dense labels need masks set to [dense]")
        trained = ["warmup"]
        for student, teacher in self.rounds.items():
            if student in ("warmup", "segmenter", "detectors", "pretrained", "partial", "dense"):
                raise ValueError(f"rounds.{student}: that name is taken; choose another")
            _require_model(f"rounds.{student}", teacher, trained)
            trained.append(student)
        _require_model("segmenter", self.segmenter, trained)
        for model in self.scored:
            _require_model("scored", model, [*trained, "segmenter"])
        return self

    @model_validator(mode="after")
    def _detector_is_on_or_off(self) -> Self:
        if bool(self.detection) != bool(self.detectors):
            raise ValueError("detection and detectors: fill both lists, or empty both")
        if ("stand_in" in self.detection) != bool(self.stand_ins):
            raise ValueError("detection and stand_ins: name stand_in in both lists, or in neither")
        for variant in self.detectors:
            _require_model("detectors", variant, list(self.weighting))
        return self

    @model_validator(mode="after")
    def _weights_lie_where_their_stages_look(self) -> Self:
        for key, owner in [("network", "segmenter"), ("retinanet", "detector")]:
            file, folder = getattr(self, key).encoder.pretrained, f"models/pretrained/{owner}/"
            if isinstance(file, str) and file != "coco" and not file.startswith(folder):
                raise ValueError(f"{key}.encoder.pretrained: move {file} into {folder}")
        return self


def _require_model(key: str, model: str, known: list[str]) -> None:
    if model not in known:
        raise ValueError(f"{key}: there is no model {model!r}; choose from {', '.join(known)}")


def read_params(path: Path) -> Params:
    try:
        with path.open("rb") as file:
            return Params.model_validate(load_yaml(file))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    except ValidationError as error:
        raise InputError(f"correct these settings in {path}:\n" + "\n".join(_problems(error))) from None


def _problems(error: ValidationError) -> list[str]:
    details = {".".join(map(str, detail["loc"])): detail for detail in error.errors()}
    missing = [key for key, detail in details.items() if detail["type"] == "missing"]
    lines = []
    for key, detail in details.items():
        message = detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "extra_forbidden":
            guesses = get_close_matches(key, missing, n=1)
            message = "no such setting" + "".join(f"; did you mean {guess}?" for guess in guesses)
        elif key in missing:
            message = "is missing"
        elif key:
            message += f" (got {detail['input']!r})"
        lines.append(f"  {key}: {message}" if key else f"  {message}")
    return lines
