"""Eqs. 3 and 8, as named losses for the training loop. They differ in which λ are zero."""

from torch import Tensor, nn
from torch.nn import functional as F

from seascaffold.datasets.classes import OBSTACLE
from seascaffold.networks.segmenter import Segmenter
from seascaffold.scaffolding.labels import FULL_CERTAINTY
from seascaffold.scaffolding.losses import (
    false_alarm_loss,
    focal_loss,
    pairwise_loss,
    projection_loss,
    separation_loss,
)
from seascaffold.settings.segmenter import Losses, Phase
from seascaffold.training.batches import ON_HOST, Batch


class Objective(nn.Module):
    def __init__(self, model: Segmenter, losses: Losses, settings: Phase) -> None:
        super().__init__()
        self.model, self.losses, self.settings = model, losses, settings

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        logits, features = self.model(batch["image"], batch["horizon"])
        # With only three channels, planes vectorise and channels-last does not.
        logits = F.interpolate(logits.contiguous(), batch["valid"].shape[1:], mode="bilinear")
        log_probability = logits.log_softmax(1)
        obstacle = log_probability[:, OBSTACLE].exp() * batch["valid"]

        weighted = batch["certainty"] * (batch["weight"][:, None] / FULL_CERTAINTY)
        terms = {"focal": focal_loss(log_probability, weighted, self.losses.focal_gamma)}
        if weight := self.settings.lambda_pairwise:
            terms["pairwise"] = weight * self._pairwise(logits, batch)
        if weight := self.settings.lambda_projection:
            terms["projection"] = weight * projection_loss(obstacle, batch[ON_HOST + "boxes"])
        if weight := self.settings.lambda_separation:
            level = features[self.losses.separation_level - 1].float()
            terms["separation"] = weight * separation_loss(level, batch["certainty"] / FULL_CERTAINTY)
        if weight := self.settings.lambda_false_alarm:
            terms["false_alarm"] = weight * false_alarm_loss(obstacle, batch["clear"])
        return terms

    def _pairwise(self, logits: Tensor, batch: Batch) -> Tensor:
        return pairwise_loss(
            F.avg_pool2d(logits, self.losses.pairwise_stride).softmax(1),
            batch["lab"],
            batch["lab_valid"],
            self.losses.pairwise_dilation,
            self.losses.pairwise_theta,
            self.losses.pairwise_threshold,
        )
