"""What the rules compare."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.index import FrameInfo
from seascaffold.geometry.horizon import Horizon


@dataclass(frozen=True)
class Scene:
    """`horizons` are those that training uses. `seen` gives the horizon that a frame's image shows."""

    index: Mapping[str, FrameInfo]
    annotations: Mapping[str, Annotation]
    horizons: Mapping[str, Horizon]
    seen: Callable[[str], Horizon | None]
