"""What a training learns about its labels, and its file."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.detection.slots import Slots, Verdict
from seascaffold.detection.trust import box_doubts, judge
from seascaffold.training import ranks
from seascaffold.training.batches import FRAMES, Batch

MEMORY = 0.7
"""What a look at a box still counts for at the next look."""
REFRESHES = 8
"""Of the trust, in about an epoch."""


@dataclass(frozen=True)
class FrameEvidence:
    """The mean `loss` and `weight` of a frame's crops, where 1 is a usual weight, and each box's `doubts`.

    `box_weights` are the mean weights of the crops that showed each box. None stands for what training
    never saw.
    """

    loss: float | None
    weight: float | None
    doubts: list[float | None]
    box_weights: list[float | None] = field(default_factory=list)


class Evidence(nn.Module):
    """It stays on the CPU, where the crops are chosen, and is part of a checkpoint."""

    def __init__(self, slots: Slots, classes: int) -> None:
        super().__init__()
        self.slots = slots
        self.verdict = Verdict.on_trust(slots)
        self.state = {
            "looks": torch.zeros(len(slots), 1, dtype=torch.float64),
            "logits": torch.zeros(len(slots), classes, dtype=torch.float64),
            "frames": torch.zeros(len(slots.first), 3, dtype=torch.float64),  # crops, losses, weights
            "boxes": torch.zeros(len(slots), 2, dtype=torch.float64),  # anchors, their crops' weights
            "news": torch.zeros((), dtype=torch.int64),
        } | self.verdict._asdict()
        self._unread: list[list[Tensor]] = []

    def get_extra_state(self) -> dict[str, Tensor]:
        self._read()
        return self.state

    def set_extra_state(self, state: dict[str, Tensor]) -> None:
        for name, values in state.items():
            self.state[name].copy_(values)

    @torch.no_grad()
    def record(self, batch: Batch, logits: Tensor, crop_losses: Tensor, weights: Tensor) -> None:
        """What a step saw stays on its device until it is needed."""
        crops = torch.stack([torch.ones_like(weights), crop_losses.sum(1), weights * len(weights)], dim=1)
        positive = tuple(batch["positives"].T)
        anchors = [batch["slots"][positive], logits[positive], crops[positive[0], ::2]]
        self._unread.append([batch[FRAMES].clone(), crops, *anchors])
        self.state["news"] += len(weights) * ranks.count()

    def _read(self) -> None:
        by_rank = ranks.gather([[tensor.cpu() for tensor in step] for step in self._unread])
        for step in zip(*by_rank, strict=True):
            frames, crops, anchor_slots, logits, weights = map(torch.cat, zip(*step, strict=True))
            self.state["frames"].index_add_(0, frames, crops.double())
            self.state["boxes"].index_add_(0, anchor_slots.long(), weights.double())
            boxes, owners, anchors = anchor_slots.unique(return_inverse=True, return_counts=True)
            sums = logits.new_zeros(len(boxes), logits.shape[1]).index_add(0, owners, logits)
            for name, new in [("looks", 1), ("logits", sums / anchors[:, None])]:
                self.state[name][boxes] = MEMORY * self.state[name][boxes] + new
        self._unread.clear()

    def _logits(self) -> np.ndarray:
        """The recent mean (slots, classes) on each box; NaN where there was no look."""
        self._read()
        return (self.state["logits"] / self.state["looks"]).numpy()

    def refresh_verdict(self) -> None:
        if self.state["news"] * REFRESHES < len(self.slots):
            return
        logits, slots = self._logits(), self.slots
        seen = np.isfinite(logits).all(axis=1)
        if seen.any():
            judged = judge(logits[seen], slots.classes[seen], slots.frame[seen], slots.checked[seen])
            self.verdict.classes.numpy()[seen], self.verdict.trust.numpy()[seen] = judged
        self.state["news"].zero_()

    def by_frame(self) -> dict[str, FrameEvidence]:
        doubts = box_doubts(self._logits(), self.slots.classes)
        weights = (self.state["boxes"][:, 1] / self.state["boxes"][:, 0]).numpy()
        boxes = np.split(np.stack([doubts, weights]), list(self.slots.first.values())[1:], axis=1)
        means = (self.state["frames"][:, 1:] / self.state["frames"][:, :1]).numpy()
        return {
            name: FrameEvidence(*_numbers(mean), *map(_numbers, each[:, 1:]))  # type: ignore[arg-type]
            for name, mean, each in zip(self.slots.first, means, boxes, strict=True)
        }


def _numbers(values: np.ndarray) -> list[float | None]:
    return [None if np.isnan(value) else round(value, 4) for value in values.tolist()]


def write_evidence(path: Path, frames: dict[str, FrameEvidence]) -> None:
    write_json(path, {"frames": {name: asdict(frame) for name, frame in frames.items()}})


def read_evidence(path: Path) -> dict[str, FrameEvidence]:
    return {name: FrameEvidence(**frame) for name, frame in read_json(path)["frames"].items()}
