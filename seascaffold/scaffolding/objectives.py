"""Eqs. 3 and 8, as named losses for the training loop."""

from torch import Tensor, nn
from torch.nn import functional as F

from seascaffold.datasets.classes import OBSTACLE
from seascaffold.networks.segmenter import Segmenter
from seascaffold.scaffolding.losses import focal_loss, pairwise_loss, projection_loss, separation_loss
from seascaffold.settings.segmenter import Losses, Retrain, Warmup
from seascaffold.training.batches import Batch


class WarmupObjective(nn.Module):
    def __init__(self, model: Segmenter, losses: Losses, settings: Warmup) -> None:
        super().__init__()
        self.model, self.losses, self.settings = model, losses, settings

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Eq. 3."""
        logits = _at_full_size(self.model(batch["image"], batch["horizon"]).logits, batch)
        log_probability = logits.log_softmax(1)
        obstacle = log_probability[:, OBSTACLE].exp() * batch["valid"]
        return {
            "focal": _focal(log_probability, batch, self.losses),
            "pairwise": self.settings.lambda_pairwise * _pairwise(logits, batch, self.losses),
            "projection": self.settings.lambda_projection * projection_loss(obstacle, batch["boxes"]),
        }


class RetrainObjective(nn.Module):
    def __init__(self, model: Segmenter, losses: Losses, settings: Retrain) -> None:
        super().__init__()
        self.model, self.losses, self.settings = model, losses, settings

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Eq. 8."""
        logits, features = self.model(batch["image"], batch["horizon"])
        logits = _at_full_size(logits, batch)
        separation = separation_loss(features[self.settings.separation_level - 1].float(), batch["certainty"])
        return {
            "focal": _focal(logits.log_softmax(1), batch, self.losses),
            "pairwise": self.settings.lambda_pairwise * _pairwise(logits, batch, self.losses),
            "separation": self.settings.lambda_separation * separation,
        }


def _at_full_size(logits: Tensor, batch: Batch) -> Tensor:
    # With only three channels, planes vectorise and channels-last does not.
    return F.interpolate(logits.contiguous(), batch["valid"].shape[1:], mode="bilinear")


def _focal(log_probability: Tensor, batch: Batch, losses: Losses) -> Tensor:
    return focal_loss(log_probability, batch["certainty"] * batch["weight"][:, None], losses.focal_gamma)


def _pairwise(logits: Tensor, batch: Batch, losses: Losses) -> Tensor:
    return pairwise_loss(
        F.avg_pool2d(logits, losses.pairwise_stride).softmax(1),
        batch["lab"],
        batch["lab_valid"],
        losses.pairwise_dilation,
        losses.pairwise_theta,
        losses.pairwise_threshold,
    )
