"""Settings of the segmentation network."""

from typing import Literal

from seascaffold.settings.base import Count, Section
from seascaffold.settings.training import Encoder


class Network(Section):
    encoder: Encoder
    decoder: Literal["pyramid"]
    channels: Count
    use_horizon: bool
