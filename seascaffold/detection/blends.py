"""Training sets of mixed trust, for experiments."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.index import FrameInfo
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size
from seascaffold.settings.detector import Blend

FALSE_BOXES = 3


def blend(
    labels: Mapping[str, FrameBoxes], index: Mapping[str, FrameInfo], classes: int, settings: Blend
) -> dict[str, FrameBoxes]:
    """The training frames to use, with the labels that training will see."""
    random = np.random.default_rng(settings.seed)
    names = random.permutation([name for name in labels if index[name].split == "train"]).tolist()
    kept = {name: labels[name] for name in _select(names, labels, settings)}
    trusted = [name for name, frame in kept.items() if frame.scores is None]
    for name in trusted[: round(settings.checked_share * len(kept))]:
        kept[name] = replace(kept[name], checked=True)

    unchecked = [name for name, frame in kept.items() if not frame.checked]
    damage = _Damage(kept, index, classes, random)
    for turn, name in enumerate(unchecked[: round(settings.damaged_share * len(unchecked))]):
        kept[name] = damage.kinds[turn % len(damage.kinds)](kept[name], index[name].size)
    # Without their scores, nothing tells training which labels are a detector's.
    return {name: replace(kept[name], scores=None) for name in labels if name in kept}


def _select(names: list[str], labels: Mapping[str, FrameBoxes], settings: Blend) -> list[str]:
    """Whole frames, until each kind has its share of the labels."""
    trusted = [name for name in names if labels[name].scores is None]
    untrusted = [name for name in names if labels[name].scores is not None]

    def count(frames: list[str]) -> np.ndarray:
        return np.cumsum([0] + [np.count_nonzero(labels[name].classes != IGNORED) for name in frames])

    def first(frames: list[str], wanted: float) -> list[str]:
        return frames if wanted >= count(frames)[-1] else frames[: np.abs(count(frames) - wanted).argmin()]

    trusted = first(trusted, settings.label_share * count(trusted)[-1])
    if settings.untrusted_share is None:
        return trusted + untrusted
    wanted = count(trusted)[-1] * settings.untrusted_share / (1 - settings.untrusted_share)
    if wanted > count(untrusted)[-1]:
        raise InputError(
            f"blend.untrusted_share needs {wanted:.0f} of a detector's labels, and there are "
            f"{count(untrusted)[-1]}. Lower it, or make more with stand_in.new_share or stand_in.threshold."
        )
    return trusted + (first(untrusted, wanted) if wanted else [])


class _Damage:
    """Four ways in which a frame's labels go wrong."""

    def __init__(
        self,
        labels: Mapping[str, FrameBoxes],
        index: Mapping[str, FrameInfo],
        classes: int,
        random: np.random.Generator,
    ) -> None:
        self.classes, self.random = classes, random
        self.kinds: list[Callable[[FrameBoxes, Size], FrameBoxes]] = [
            self.drop,
            self.shift,
            self.invent,
            self.swap,
        ]
        self.examples = [
            (box / np.tile(index[name].size, 2), label)
            for name, frame in labels.items()
            for box, label in zip(frame.boxes, frame.classes, strict=True)
            if label != IGNORED
        ]

    def drop(self, frame: FrameBoxes, size: Size) -> FrameBoxes:
        return FrameBoxes(frame.boxes[:0], frame.classes[:0])

    def shift(self, frame: FrameBoxes, size: Size) -> FrameBoxes:
        """Each box by its own width or height, as far as the frame lets it."""
        low, high = frame.boxes[:, :2], frame.boxes[:, 2:]
        directions = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])[self.random.integers(4, size=len(low))]
        onwards, back = (np.clip(sign * directions * (high - low), -low, size - high) for sign in (1, -1))
        return replace(
            frame, boxes=frame.boxes + np.tile(np.where(abs(onwards) >= abs(back), onwards, back), 2)
        )

    def invent(self, frame: FrameBoxes, size: Size) -> FrameBoxes:
        """Plausible ones: other frames' boxes, at their own height and anywhere across."""
        boxes, classes = zip(
            *(self.examples[n] for n in self.random.integers(len(self.examples), size=FALSE_BOXES)),
            strict=True,
        )
        false = np.array(boxes)
        false[:, [0, 2]] += self.random.uniform(-false[:, 0], 1 - false[:, 2])[:, None]
        return FrameBoxes(
            np.vstack([frame.boxes, false * np.tile(size, 2)]), np.append(frame.classes, classes)
        )

    def swap(self, frame: FrameBoxes, size: Size) -> FrameBoxes:
        return replace(
            frame, classes=np.where(frame.classes == IGNORED, IGNORED, (frame.classes + 1) % self.classes)
        )
