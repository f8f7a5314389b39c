"""Settings of the training loop, shared by every network."""

from typing import Annotated, Literal

from pydantic import Field

from seascaffold.settings.base import Count, Fraction, NonNegative, Positive, Section


class Compute(Section):
    device: Literal["auto", "cpu", "cuda"]
    precision: Literal["auto", "float32", "bfloat16"]
    kernels: Literal["graphs", "compile", "eager"]
    crops_at_once: Count | None
    launcher: str


class Optimizer(Section):
    name: Literal["adamw", "rmsprop"]
    learning_rate: Positive
    encoder_pace: Fraction
    momentum: Annotated[Fraction, Field(lt=1)]
    max_gradient: Positive | None
    weight_decay: NonNegative
    schedule: Literal["cosine", "polynomial", "step"]
    decay_power: Positive
    decay_epochs: Count
    decay_factor: Fraction


class Training(Section):
    epochs: Count
    batch_size: Count
    optimizer: Optimizer


class Encoder(Section):
    name: Annotated[str, Field(pattern=r"^[\w.-]+$")]
    # DVC watches that folder, so a changed file reruns the training.
    pretrained: (
        bool | Literal["coco"] | Annotated[str, Field(pattern=r"^models/pretrained/\w+/[^/]+\.safetensors$")]
    )
