"""The detector's training step. The variants differ in what each crop is worth."""

import torch
from torch import Tensor, nn

from seascaffold.detection.evidence import Evidence
from seascaffold.detection.losses import CropLosses, normaliser, weighted_losses
from seascaffold.detection.reweighting import alignments, crop_weights
from seascaffold.detection.samples import checked_part
from seascaffold.training import ranks
from seascaffold.training.batches import Batch


class PlainObjective(nn.Module):
    def __init__(self, losses: CropLosses, evidence: Evidence) -> None:
        super().__init__()
        self.losses, self.evidence = losses, evidence

    def merits(self, batch: Batch) -> Tensor:
        return torch.ones(len(batch["image"]), device=batch["image"].device)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        # First, so that only one pass's activations are in memory at a time.
        merits = self.merits(batch)
        detections = self.losses.model(batch["image"])
        crop_losses = self.losses.of(detections, batch)
        weights = crop_weights(merits.to(crop_losses))
        self.evidence.record(batch, detections.logits, crop_losses, weights)
        return weighted_losses(crop_losses / normaliser(batch), weights)


class TrustObjective(PlainObjective):
    """A crop is worth the least trusted box in it."""

    def merits(self, batch: Batch) -> Tensor:
        return batch["trust"]


class GradientObjective(PlainObjective):
    """The paper's rule. A batch brings crops from the reweight set along."""

    def merits(self, batch: Batch) -> Tensor:
        # In bfloat16, the weights would be off by several percent.
        with (
            torch.autocast(batch["image"].device.type, enabled=False),
            torch.backends.cudnn.flags(enabled=True, allow_tf32=False),
        ):
            return alignments(self.losses, batch, checked_part(batch))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        terms = super().forward(batch)
        helps = ranks.mean_number(any(terms.values()))
        # Without a gradient the loop skips the step; with one of zero, momentum would still move the model.
        return terms if helps else {name: term.detach() for name, term in terms.items()}
