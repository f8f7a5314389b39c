"""A number for each claim that labels make: a frame's "nothing else is here", then each of its boxes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch

from seascaffold.datasets.boxes import FrameBoxes


class Slots:
    def __init__(self, labels: Mapping[str, FrameBoxes]) -> None:
        sizes = np.array([1 + len(frame.boxes) for frame in labels.values()])
        self.first: dict[str, int] = dict(zip(labels, (sizes.cumsum() - sizes).tolist(), strict=True))
        self.frame = np.repeat(np.arange(len(labels)), sizes)
        self.classes = np.concatenate([[0, *frame.classes] for frame in labels.values()]).astype(np.int64)
        self.checked = np.repeat([frame.checked for frame in labels.values()], sizes)

    def __len__(self) -> int:
        return len(self.frame)

    def of[Index: (int, np.ndarray)](self, frame: str, boxes: Index) -> Index:
        """Box -1 stands for the background."""
        return self.first[frame] + 1 + boxes


class Verdict(NamedTuple):
    """The class to teach for each slot, and the trust in it."""

    classes: torch.Tensor
    trust: torch.Tensor

    @staticmethod
    def on_trust(slots: Slots) -> Verdict:
        """The labels as they are. Shared, so that the processes that load crops see it change."""
        trust = torch.ones(len(slots), dtype=torch.float64)
        return Verdict(torch.tensor(slots.classes).share_memory_(), trust.share_memory_())
