"""params.yaml as a whole."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from seascaffold.errors import InputError
from seascaffold.settings import segmenter as seg
from seascaffold.settings.base import Count, NonNegative, Positive, Section, Side, Whole
from seascaffold.settings.training import Compute

Name = Annotated[str, Field(pattern=r"^\w+$")]


class Data(Section):
    dataset: Path
    benchmark: Path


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
    partial_labels: seg.PartialLabels
    network: seg.Network
    augmentation: seg.Augmentation
    losses: seg.Losses
    warmup: seg.Warmup
    features: seg.Features
    pseudo_labels: seg.PseudoLabels
    retrain: seg.Retrain
    rounds: dict[Name, Name]
    segmenter: Name
    scored: dict[Name, Name]
    evaluate: Evaluate

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        trained = ["warmup"]
        for student, teacher in self.rounds.items():
            if student in ("warmup", "segmenter"):
                raise ValueError(f"rounds.{student}: that name is taken; choose another")
            _require_model(f"rounds.{student}", teacher, trained)
            trained.append(student)
        _require_model("segmenter", self.segmenter, trained)
        for model in self.scored:
            _require_model("scored", model, [*trained, "segmenter"])
        return self


def _require_model(key: str, model: str, known: list[str]) -> None:
    if model not in known:
        raise ValueError(f"{key}: there is no model {model!r}; choose from {', '.join(known)}")


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML lets the second of two equal keys win in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        names = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in names[:index]:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is set twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def read_params(path: Path) -> Params:
    try:
        with path.open("rb") as file:
            return Params.model_validate(yaml.load(file, _UniqueKeyLoader))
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
