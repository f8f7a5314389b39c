"""Settings of the segmentation network."""

from typing import Literal, Self

from pydantic import model_validator

from seascaffold.settings.base import Count, Section
from seascaffold.settings.training import Encoder


class Network(Section):
    encoder: Encoder
    output_stride: Literal[8, 16, 32]
    decoder: Literal["pyramid", "wasr", "deeplabv3", "refinenet", "bisenet"]
    channels: Count
    use_horizon: bool

    @model_validator(mode="after")
    def _a_pyramid_halves_at_each_level(self) -> Self:
        if self.decoder == "pyramid" and self.output_stride != 32:
            raise ValueError("output_stride must be 32 for the pyramid decoder")
        return self
