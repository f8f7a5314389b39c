"""What a training learns about its labels, and its file."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.detection.slots import Slots
from seascaffold.detection.trust import anchor_doubts, trust_in, with_neighbours
from seascaffold.training.batches import Batch

MEMORY = 0.7
"""What a look at a box still counts for at the next look."""
REFRESHES = 8
"""Of the trust, in about an epoch."""


@dataclass(frozen=True)
class FrameEvidence:
    """The mean `loss` and `weight` of a frame's crops, where 1 is a usual weight, and each box's `doubts`.

    None stands for what training never saw.
    """

    loss: float | None
    weight: float | None
    doubts: list[float | None]


class Evidence(nn.Module):
    """It stays on the CPU, where the crops are chosen, and is part of a checkpoint."""

    def __init__(self, slots: Slots) -> None:
        super().__init__()
        self.slots = slots
        self.state = {
            "looks": torch.zeros(len(slots), dtype=torch.float64),
            "doubt": torch.zeros(len(slots), dtype=torch.float64),
            "frames": torch.zeros(len(slots.first), 3, dtype=torch.float64),  # crops, losses, weights
            "news": torch.zeros((), dtype=torch.int64),
            # Shared, so that the processes that load crops see it change.
            "trust": torch.ones(len(slots), dtype=torch.float64).share_memory_(),
        }

    @property
    def trust(self) -> Tensor:
        return self.state["trust"]

    def get_extra_state(self) -> dict[str, Tensor]:
        return self.state

    def set_extra_state(self, state: dict[str, Tensor]) -> None:
        for name, values in state.items():
            self.state[name].copy_(values)

    @torch.no_grad()
    def record(self, batch: Batch, logits: Tensor, crop_losses: Tensor, weights: Tensor) -> None:
        frames = torch.from_numpy(self.slots.frame[batch["slots"][:, 0].cpu().numpy()])
        rows = torch.stack([torch.ones_like(weights), crop_losses.sum(1), weights * len(weights)], dim=1)
        self.state["frames"].index_add_(0, frames, rows.cpu().double())

        positive = batch["targets"] >= 0
        doubts = anchor_doubts(logits[positive], batch["targets"][positive]).cpu().double()
        boxes, owners, anchors = (
            batch["slots"][positive].cpu().unique(return_inverse=True, return_counts=True)
        )
        means = doubts.new_zeros(len(boxes)).index_add(0, owners, doubts) / anchors
        for name, new in [("looks", 1), ("doubt", means)]:
            self.state[name][boxes] = MEMORY * self.state[name][boxes] + new
        self.state["news"] += len(boxes)
        if self.state["news"] * REFRESHES >= len(self.slots):
            self._refresh_trust()

    def _refresh_trust(self) -> None:
        doubts = self._doubts()
        seen = np.isfinite(doubts)
        pooled = with_neighbours(doubts[seen], self.slots.frame[seen])
        self.trust[seen] = torch.from_numpy(trust_in(pooled, self.slots.checked[seen]))
        self.state["news"].zero_()

    def _doubts(self) -> np.ndarray:
        return (self.state["doubt"] / self.state["looks"]).numpy()

    def by_frame(self) -> dict[str, FrameEvidence]:
        means = (self.state["frames"][:, 1:] / self.state["frames"][:, :1]).numpy()
        doubts = np.split(self._doubts(), list(self.slots.first.values())[1:])
        return {
            name: FrameEvidence(*_numbers(mean), _numbers(doubt[1:]))  # type: ignore[call-arg, arg-type]
            for name, mean, doubt in zip(self.slots.first, means, doubts, strict=True)
        }


def _numbers(values: np.ndarray) -> list[float | None]:
    return [None if np.isnan(value) else round(value, 4) for value in values.tolist()]


def write_evidence(path: Path, frames: dict[str, FrameEvidence]) -> None:
    write_json(path, {"frames": {name: asdict(frame) for name, frame in frames.items()}})


def read_evidence(path: Path) -> dict[str, FrameEvidence]:
    return {name: FrameEvidence(**frame) for name, frame in read_json(path)["frames"].items()}
