"""RetinaNet's loss, kept apart for each crop."""

import torch
from torch import Tensor, nn
from torchvision.ops import generalized_box_iou_loss, sigmoid_focal_loss

from seascaffold.datasets.boxes import IGNORED
from seascaffold.networks.retinanet import Detections, RetinaNet, decode_boxes
from seascaffold.settings.detector import DetectorTraining
from seascaffold.training.batches import Batch


class CropLosses(nn.Module):
    """f_i of eq. 1: (crops, 2), the class and the box loss summed over each crop's anchors."""

    anchors: Tensor

    def __init__(self, model: RetinaNet, anchors: Tensor, settings: DetectorTraining) -> None:
        super().__init__()
        self.model, self.settings = model, settings
        self.register_buffer("anchors", anchors, persistent=False)

    def forward(self, batch: Batch) -> Tensor:
        return self.of(self.model(batch["image"]), batch)

    def of(self, detections: Detections, batch: Batch) -> Tensor:
        logits, offsets = detections
        targets = batch["targets"][..., None]
        wanted = (targets == torch.arange(logits.shape[2], device=logits.device)).to(logits.dtype)
        focal = sigmoid_focal_loss(logits, wanted, self.settings.focal_alpha, self.settings.focal_gamma)
        class_loss = (focal * (targets != IGNORED)).sum((1, 2))

        crop, anchor = torch.nonzero(batch["targets"] >= 0, as_tuple=True)
        boxes = decode_boxes(offsets[crop, anchor], self.anchors[anchor])
        misfit = generalized_box_iou_loss(boxes, batch["boxes"][crop, anchor].to(boxes.dtype))
        box_loss = torch.zeros_like(class_loss).index_add(0, crop, misfit)
        return torch.stack([class_loss, self.settings.box_weight * box_loss], dim=1)


def normaliser(batch: Batch) -> Tensor:
    """The positive anchors of an average crop. All crops share it, so equal weights give the plain loss."""
    return (batch["targets"] >= 0).sum().clamp(min=1) / len(batch["targets"])


def weighted_losses(crop_losses: Tensor, weights: Tensor) -> dict[str, Tensor]:
    """Eq. 1, summed over the crops."""
    class_loss, box_loss = (weights[:, None] * crop_losses).sum(0)
    return {"class": class_loss, "box": box_loss}


def mean_loss(crop_losses: Tensor, batch: Batch) -> Tensor:
    return crop_losses.sum(1).mean() / normaliser(batch)
