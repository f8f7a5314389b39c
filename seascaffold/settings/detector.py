"""Settings of the detector branch."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from seascaffold.settings.base import Count, Fraction, NonNegative, Number, Positive, Section, Side, Whole
from seascaffold.settings.training import Encoder, Training

Weighting = Literal["equal", "trust", "gradient"]


class Boxes(Section):
    classes: list[str]
    background: list[str]


class Blend(Section):
    seed: Whole
    label_share: Annotated[Fraction, Field(gt=0)]
    untrusted_share: Annotated[Fraction, Field(lt=1)] | None
    checked_share: Fraction
    damaged_share: Fraction


class StandIn(Section):
    seed: Whole
    new_share: Annotated[Fraction, Field(gt=0, lt=1)]
    threshold: Fraction


class Crops(Section):
    side: Annotated[Fraction, Field(ge=0.05)]
    size: Side
    max_zoom: Positive
    background_ratio: NonNegative
    whole_frames: bool


class RetinaNet(Section):
    encoder: Encoder
    width: Annotated[Positive, Field(le=4)]
    channels: Count
    head_depth: Whole
    anchor_scale: Positive

    @model_validator(mode="after")
    def _only_a_new_resnet_narrows(self) -> Self:
        if self.width != 1 and (self.encoder.pretrained or not self.encoder.name.startswith("resnet")):
            raise ValueError("width must be 1, unless the encoder is a ResNet that is not pretrained")
        return self


class DetectorTraining(Training):
    steps: Count | None
    focal_alpha: Fraction
    focal_gamma: NonNegative
    box_weight: Positive
    zoom: Annotated[Number, Field(ge=1, le=4)]
    colour: Annotated[Fraction, Field(lt=1)]


class Propose(Section):
    threshold: Fraction
