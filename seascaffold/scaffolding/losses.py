"""The terms of eqs. 3 and 8. Maps are (batch, channels, height, width).

Divisors are means over the ranks, so that the ranks' mean loss is that of the whole batch.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

from seascaffold.datasets.classes import OBSTACLE, WATER
from seascaffold.training import ranks

TINY = 1e-6
PATCH = 32


def focal_loss(log_probability: Tensor, certainty: Tensor, gamma: float) -> Tensor:
    """The mean over all pixels. Certainties are not renormalised, so an uncertain label counts for less."""
    # The floor keeps the gradient finite for gamma below 1.
    doubt = (1 - log_probability.exp()).clamp(min=TINY)
    return -(certainty * doubt**gamma * log_probability).mean() * certainty.shape[1]


def pairwise_loss(
    probability: Tensor, lab: Tensor, valid: Tensor, dilation: int, theta: float, threshold: float
) -> Tensor:
    """BoxInst's, for many classes: -log of the chance that two neighbours of like colour share a class.

    `lab` holds CIELAB colours, and `valid` (batch, height, width) the pixels that take part.
    """
    height, width = valid.shape[1:]
    total = pairs = probability.new_zeros(())
    # The other four neighbours give the same pairs again.
    for dy, dx in [(0, dilation), (dilation, -dilation), (dilation, 0), (dilation, dilation)]:
        here = ..., slice(0, height - dy), slice(max(-dx, 0), width - max(dx, 0))
        there = ..., slice(dy, height), slice(max(dx, 0), width - max(-dx, 0))
        similarity = torch.exp(-(lab[here] - lab[there]).square().sum(1).sqrt() / theta)
        alike = (similarity >= threshold) & valid[here] & valid[there]
        agreement = (probability[here] * probability[there]).sum(1)
        total = total - (alike * agreement.clamp(min=TINY).log()).sum()
        pairs = pairs + alike.sum()
    return total / ranks.mean(pairs).clamp(min=TINY)


def projection_loss(obstacle: Tensor, boxes: Tensor) -> Tensor:
    """BoxInst's: the obstacle's shadow on each axis of a box should fill it, by Dice; the mean over boxes.

    `obstacle` (batch, height, width) is a probability. Each row of `boxes` is image, x0, y0, x1, y1 in whole
    pixels. All boxes' pixels are gathered into one list, so the cost follows their area. `boxes` stay on the
    host, which can then size that list without waiting for the device.
    """
    sides = boxes[:, 3:] - boxes[:, 1:3]
    area, (columns, rows) = int(sides.prod(1).sum()), sides.sum(0).tolist()
    image, x0, y0, x1, y1 = boxes.to(obstacle.device, non_blocking=True).T
    widths, heights = x1 - x0, y1 - y0
    box = torch.repeat_interleave(widths * heights, output_size=area)
    within = torch.arange(len(box), device=box.device) - _starts(widths * heights)[box]
    row, column = within // widths[box], within % widths[box]
    _, height, width = obstacle.shape
    pixels = obstacle.flatten().index_select(
        0, ((image * height + y0) * width + x0)[box] + row * width + column
    )
    dice = _shadow_dice(pixels, box, column, widths, columns) + _shadow_dice(pixels, box, row, heights, rows)
    return dice.sum() / max(ranks.mean_number(len(boxes)), TINY)


def _shadow_dice(pixels: Tensor, box: Tensor, position: Tensor, lengths: Tensor, total: int) -> Tensor:
    """The Dice loss (boxes,) between all ones and the largest of the `pixels` at each `position` of a box."""
    owner = torch.repeat_interleave(lengths, output_size=total)
    shadow = pixels.new_zeros(len(owner)).scatter_reduce(0, _starts(lengths)[box] + position, pixels, "amax")
    zeros = pixels.new_zeros(len(lengths))
    return 1 - 2 * zeros.index_add(0, owner, shadow) / (zeros.index_add(0, owner, shadow**2) + lengths)


def _starts(lengths: Tensor) -> Tensor:
    return lengths.cumsum(0) - lengths


def false_alarm_loss(obstacle: Tensor, clear: Tensor) -> Tensor:
    """Not in the paper: about how many patches of an image have an obstacle where `clear` rules one out.

    A speck of glitter stops a boat, but is lost in a mean over pixels. Both are (batch, height, width).
    """
    return F.max_pool2d(obstacle * clear, PATCH).square().sum() / len(obstacle)


def separation_loss(features: Tensor, certainty: Tensor) -> Tensor:
    """WaSR's: in each channel, the spread of water around its mean, over that of obstacles around it."""
    weights = F.adaptive_avg_pool2d(certainty, (features.shape[2], features.shape[3]))
    water, obstacle = weights[:, WATER, None], weights[:, OBSTACLE, None]

    def mass(weight: Tensor) -> Tensor:
        return ranks.mean(weight.sum())

    def mean(values: Tensor, weight: Tensor) -> Tensor:
        return ranks.mean((values * weight).sum((0, 2, 3), keepdim=True)) / mass(weight).clamp(min=TINY)

    deviation = (features - mean(features, water)).square()
    ratio = mean(deviation, water) / (mean(deviation, obstacle) + TINY)
    return ratio.mean() * (mass(water) * mass(obstacle) > 0)
