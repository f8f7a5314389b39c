import itertools
import math

import pytest
import torch

from seascaffold.scaffolding.losses import (
    false_alarm_loss,
    focal_loss,
    pairwise_loss,
    projection_loss,
    separation_loss,
)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def pixels(*rows):
    """One image that is one pixel high, from the channel values of each pixel."""
    return torch.tensor(rows, dtype=torch.float32).T[None, :, None, :]


def test_focal_loss_by_hand_keeps_certainties_and_counts_unlabelled_pixels():
    probability = pixels((0.5, 0.25, 0.25), (0.1, 0.8, 0.1), (0.2, 0.2, 0.6))
    certainty = pixels((1, 0, 0), (0, 0.5, 0), (0, 0, 0))
    expected = (0.25 * math.log(2) + 0.5 * 0.04 * math.log(1.25)) / 3
    assert focal_loss(probability.log(), certainty, 2).item() == pytest.approx(expected)


@pytest.mark.parametrize("gamma", [0, 0.5, 2])
def test_focal_gradient_is_finite_at_a_sure_prediction(gamma):
    logits = pixels((200, 0, 0)).requires_grad_()
    focal_loss(logits.log_softmax(1), pixels((1, 0, 0)), gamma).backward()
    assert logits.grad.isfinite().all()


def test_pairwise_loss_equals_its_literal_form():
    probability, lab = torch.randn(2, 3, 6, 7).softmax(1), 6 * torch.rand(2, 3, 6, 7)
    valid, terms = torch.rand(2, 6, 7) > 0.2, []
    for n, y, x, dy, dx in itertools.product(range(2), range(6), range(7), (-2, 0, 2), (-2, 0, 2)):
        v, u = y + dy, x + dx
        if (dy or dx) and 0 <= v < 6 and 0 <= u < 7 and valid[n, y, x] and valid[n, v, u]:
            similarity = math.exp(-math.dist(lab[n, :, y, x], lab[n, :, v, u]) / 2)
            terms += [-math.log(probability[n, :, y, x] @ probability[n, :, v, u])] * (similarity >= 0.1)
    assert pairwise_loss(probability, lab, valid, 2, 2, 0.1).item() == pytest.approx(sum(terms) / len(terms))


def test_pairwise_loss_is_zero_without_like_neighbours():
    lab, valid = pixels((0, 0, 0), (16, 0, 0)), torch.ones(1, 1, 2, dtype=torch.bool)
    assert pairwise_loss(pixels((1, 0, 0), (0, 1, 0)), lab, valid, 1, 2, 0.1) == 0


def test_projection_loss_by_hand():
    obstacle = torch.zeros(1, 4, 6)
    obstacle[0, 1, 1:3] = 1
    # Two of four columns give Dice 2*2 / (2+4), and one of two rows 2*1 / (1+2).
    assert projection_loss(obstacle, torch.tensor([[0, 1, 1, 5, 3]])).item() == pytest.approx(2 / 3)


def test_projection_loss_and_gradient_equal_the_literal_form():
    obstacle = torch.rand(2, 9, 11, requires_grad=True)
    boxes = torch.tensor([[0, 0, 0, 11, 9], [0, 2, 3, 3, 4], [1, 4, 1, 9, 8], [1, 5, 5, 11, 9]])
    literal = 0
    for n, x0, y0, x1, y1 in boxes.tolist():
        for shadow in (obstacle[n, y0:y1, x0:x1].amax(axis) for axis in (0, 1)):
            literal += (1 - 2 * shadow.sum() / (shadow.square().sum() + len(shadow))) / len(boxes)
    loss = projection_loss(obstacle, boxes)
    torch.testing.assert_close(loss, literal)
    torch.testing.assert_close(torch.autograd.grad(loss, obstacle), torch.autograd.grad(literal, obstacle))


def test_projection_loss_is_zero_without_boxes():
    assert projection_loss(torch.rand(1, 4, 4), torch.zeros(0, 5, dtype=torch.long)) == 0


def test_false_alarm_loss_counts_each_patch_once():
    obstacle, clear = torch.zeros(2, 32, 64), torch.ones(2, 32, 64, dtype=torch.bool)
    obstacle[0, 3, 3], obstacle[0, 9, 9], obstacle[0, 3, 40], obstacle[1, 3, 3] = 1, 0.9, 0.5, 1
    clear[1, 3, 3] = False
    assert false_alarm_loss(obstacle, clear).item() == pytest.approx((1 + 0.25) / 2)


def test_separation_loss_by_hand_with_soft_labels():
    features = pixels((0,), (3,), (5,), (9,))
    certainty = pixels((0, 1, 0), (0, 0.5, 0), (0.5, 0, 0), (0, 0, 1))
    # Water has mean 1 and variance (1 + 0.5*4) / 1.5; the obstacle lies 4 from that mean.
    assert separation_loss(features, certainty).item() == pytest.approx(2 / 16)


@pytest.mark.parametrize("present", [(0, 1, 0), (1, 0, 0), (0, 0, 0)])
def test_separation_loss_is_zero_when_a_class_is_absent(present):
    features = pixels((0,), (3,)).requires_grad_()
    loss = separation_loss(features, pixels(present, present))
    loss.backward()
    assert loss == 0
    assert not features.grad.any()
