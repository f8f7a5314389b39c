"""RetinaNet's loss, kept apart for each crop."""

import torch
from torch import Tensor, nn
from torchvision.ops import sigmoid_focal_loss

from seascaffold.datasets.boxes import IGNORED
from seascaffold.networks.retinanet import Detections, RetinaNet, decode_boxes
from seascaffold.settings.detector import DetectorTraining
from seascaffold.training import ranks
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

        crop, anchor = batch["positives"].T
        boxes = decode_boxes(offsets[crop, anchor], self.anchors[anchor])
        misfit = giou_loss(boxes, batch["boxes"][crop, anchor].to(boxes.dtype))
        box_loss = torch.zeros_like(class_loss).index_add(0, crop, misfit)
        return torch.stack([class_loss, self.settings.box_weight * box_loss], dim=1)


def giou_loss(boxes: Tensor, others: Tensor) -> Tensor:
    """1 - generalised IoU of each pair (pairs, 4). torchvision's makes the host wait for a GPU."""

    def area(low: Tensor, high: Tensor) -> Tensor:
        width, height = (high - low).clamp(min=0).unbind(1)
        return width * height

    least, most = torch.minimum(boxes, others), torch.maximum(boxes, others)
    shared, hull = area(most[:, :2], least[:, 2:]), area(least[:, :2], most[:, 2:])
    union = area(*boxes.chunk(2, 1)) + area(*others.chunk(2, 1)) - shared
    return 2 - shared / union - union / hull


def normaliser(batch: Batch) -> float:
    """The positive anchors of an average crop. All crops share it, so equal weights give the plain loss."""
    return max(ranks.mean_number(len(batch["positives"])), 1 / ranks.count()) / len(batch["targets"])


def weighted_losses(crop_losses: Tensor, weights: Tensor) -> dict[str, Tensor]:
    """Eq. 1, summed over the crops."""
    class_loss, box_loss = (weights[:, None] * crop_losses).sum(0)
    return {"class": class_loss, "box": box_loss}


def mean_loss(crop_losses: Tensor, batch: Batch) -> Tensor:
    return crop_losses.sum(1).mean() / normaliser(batch)
