"""Settings of the segmenter and of the scaffolding that trains it."""

from typing import Annotated, Literal

from pydantic import Field

from seascaffold.settings.base import Count, Fraction, NonNegative, Number, Positive, Section, Side, Whole
from seascaffold.settings.training import Training

Level = Annotated[Count, Field(le=4)]


class Supervision(Section):
    warmup: Literal["partial", "dense"]
    rounds: Literal["partial", "dense"]


class PartialLabels(Section):
    beta_w: NonNegative
    theta_w: NonNegative


class Augmentation(Section):
    crop_width: Side
    crop_height: Side
    box_focus: Fraction
    flip: Fraction
    rotation: Annotated[NonNegative, Field(le=30)]
    zoom: Annotated[Number, Field(ge=1, le=4)]
    colour: Annotated[Fraction, Field(lt=1)]
    haze: Fraction
    paste: Whole
    horizon_dropout: Fraction


class Losses(Section):
    focal_gamma: NonNegative
    pairwise_dilation: Annotated[Count, Field(le=7)]
    pairwise_stride: Literal[1, 2, 4, 8]
    pairwise_theta: Positive
    pairwise_threshold: Fraction
    separation_level: Level


class Phase(Training):
    small_box_weight: Annotated[Number, Field(ge=1)]
    edge_weight: Annotated[Number, Field(ge=1)]
    lambda_pairwise: NonNegative
    lambda_projection: NonNegative
    lambda_separation: NonNegative
    lambda_false_alarm: NonNegative


class Features(Section):
    levels: list[Level]


class PseudoLabels(Section):
    beta_s: Positive
    w: Annotated[Fraction, Field(gt=0)]
    consolidate: bool
    constrain_before_softmax: bool
    prediction_power: Annotated[Positive, Field(le=10)]
    fill_side: NonNegative
    hull_bias: NonNegative
    skyline: bool


class Retrain(Phase):
    start: Literal["scratch", "teacher"]


class Predict(Section):
    likely_odds: Positive
    sure_odds: Positive
