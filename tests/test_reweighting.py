from dataclasses import replace

import numpy as np
import pytest
import torch
from torchvision.ops import generalized_box_iou_loss

from benchmarks.unrolled import unrolled_weights
from seascaffold.detection.losses import giou_loss, mean_loss
from seascaffold.detection.reweighting import alignments, crop_weights
from seascaffold.detection.samples import CHECKED, checked_part
from seascaffold.detection.slots import Verdict
from seascaffold.detection.trust import box_doubts, judge, shortfall_evidence, trust_in, with_neighbours
from seascaffold.detection.variants import assemble
from seascaffold.errors import InputError
from seascaffold.training.device import Device
from seascaffold.training.loop import fit
from tests.scenes import PARAMS, buoy_crops, new_crop_losses

CPU = Device(torch.device("cpu"), bfloat16=False)


@pytest.fixture
def samples(tmp_path):
    return buoy_crops(tmp_path)


def two_batches(samples, seed):
    both = samples.load_with_checked(samples.items[18:30:2] + [None] * 2, np.random.default_rng(seed))
    return both, checked_part(both)


@pytest.mark.parametrize("seed", range(3))
def test_weights_equal_those_of_the_unrolled_step(samples, seed):
    losses, (batch, checked) = new_crop_losses().double(), two_batches(samples, seed)
    exact = unrolled_weights(losses, batch, checked)
    weights = crop_weights(alignments(losses, batch, checked))
    assert exact.std() > 0.01
    torch.testing.assert_close(weights, exact, atol=1e-10, rtol=0)


def test_weights_stay_within_a_percent_in_mixed_precision(samples):
    losses, (batch, checked) = new_crop_losses(), two_batches(samples, 0)
    with torch.autocast("cpu", torch.bfloat16):
        weights = crop_weights(assemble(losses, samples, "gradient", 0)[0].merits(batch))
    assert (weights - unrolled_weights(losses.double(), batch, checked)).abs().sum() < 0.01


def test_the_step_descends_the_weighted_loss(samples):
    losses, (batch, checked) = new_crop_losses().double(), two_batches(samples, 0)
    objective, _ = assemble(losses, samples, "gradient", 0)
    positives = (batch["targets"] >= 0).sum() / len(batch["targets"])
    literal = (unrolled_weights(losses, batch, checked) * losses(batch).sum(1)).sum() / positives
    assert sum(objective(batch).values()).item() == pytest.approx(literal.item(), rel=1e-5)


@pytest.mark.parametrize("weighting", ["equal", "trust"])
def test_equal_weights_give_the_plain_loss(samples, weighting):
    losses = new_crop_losses()
    objective, batches = assemble(losses, samples, weighting, 0)
    batch = batches.load(samples.items[18:30:2], np.random.default_rng(0))
    assert sum(objective(batch).values()).item() == pytest.approx(mean_loss(losses(batch), batch).item())


def test_weights_by_hand():
    assert crop_weights(torch.tensor([3.0, -2, 1])).tolist() == [0.75, 0, 0.25]
    assert crop_weights(torch.tensor([0.0, -2])).tolist() == [0, 0]


def test_all_zero_weights_leave_the_parameters_alone(samples, tmp_path):
    objective, batches = assemble(new_crop_losses(), samples, "gradient", 0)
    objective.merits = lambda batch: -torch.ones(len(batch["image"]))
    before = [weight.clone() for weight in objective.parameters()]
    history = fit(objective, replace(batches, size=4), 2, PARAMS.detector.optimizer, CPU, tmp_path / "c")
    assert history[0]["loss"] == 0
    assert all(map(torch.equal, before, objective.parameters(), strict=False))


@pytest.mark.parametrize("weighting", ["equal", "gradient", "trust"])
def test_crops_without_boxes_give_finite_gradients(samples, weighting):
    objective, batches = assemble(new_crop_losses(), samples, weighting, 0)
    sky = samples.crops.background[0]._replace(window=(150, 0, 214, 64))
    batch = batches.load([sky] * 4, np.random.default_rng(0))
    batch |= {CHECKED + key: batch[key] for key in ("image", "targets", "boxes", "positives")}
    assert (batch["targets"] < 0).all()
    sum(objective(batch).values()).backward()
    assert all(weight.grad.isfinite().all() for weight in objective.parameters())


@pytest.mark.parametrize("weighting", ["gradient", "trust"])
def test_an_empty_reweight_set_is_an_error(samples, weighting):
    unchecked = {name: replace(frame, checked=False) for name, frame in samples.labels.items()}
    with pytest.raises(InputError, match=r"reweight set is empty.*checked\.txt"):
        assemble(new_crop_losses(), replace(samples, labels=unchecked), weighting, 0)


def test_doubts_by_hand():
    assert box_doubts(np.array([[1.0, -2], [1, -2]]), np.array([0, 1])).tolist() == [-1, 8]
    assert with_neighbours(np.array([0.0, 4, 7]), np.array([0, 0, 2])).tolist() == [1, 3, 7]


def test_trust_by_hand():
    # A quarter of all are checked, so the doubted half should hold 4 checked boxes, and holds none.
    trust = trust_in(np.arange(32.0), np.array([False, True] * 8 + [False] * 16))
    assert trust.tolist() == pytest.approx([1] * 16 + [(0 + 2) / (4 + 2)] * 16)


@pytest.mark.parametrize("seed", range(5))
def test_trust_falls_on_wrong_boxes_and_not_on_hard_ones(seed):
    random = np.random.default_rng(seed)
    doubts, checked = random.normal(size=2000), random.random(2000) < 0.1
    assert trust_in(doubts, checked).mean() > 0.9
    wrong = ~checked & (random.random(2000) < 0.3)
    trust = trust_in(doubts + 4 * wrong, checked)
    assert trust[wrong].mean() < 0.15 < 0.9 < trust[~wrong].mean()


def test_a_shortfall_of_checked_frames_by_hand():
    # A quarter of all are checked, and none of the 16 most doubted.
    checked = np.array([False, True] * 8 + [False] * 16)
    assert shortfall_evidence(np.arange(32.0), checked) == pytest.approx(-16 * np.log(0.75))


def test_clean_labels_keep_their_trust_and_swapped_ones_change_class():
    random = np.random.default_rng(0)
    classes, checked, frames = random.integers(2, size=1000), random.random(1000) < 0.1, np.arange(1000)
    logits = random.normal(size=(1000, 2)) - 5 * (classes[:, None] != [0, 1])
    taught, trust = judge(logits, classes, frames, checked)
    assert (taught == classes).all()
    assert trust.min() > 0.9

    swapped = ~checked & (random.random(1000) < 0.2)
    taught, trust = judge(logits, classes ^ swapped, frames, checked)
    assert (taught == classes).mean() > 0.98
    assert trust.mean() > 0.8


def test_the_box_loss_is_torchvisions():
    corners = (
        torch.rand(2, 200, 2, 2, generator=torch.Generator().manual_seed(0)).sort(2).values.flatten(2) * 50
    )
    torch.testing.assert_close(giou_loss(*corners), generalized_box_iou_loss(*corners))


def test_training_learns_which_frames_to_distrust_and_resumes_with_it(samples, tmp_path, monkeypatch):
    def train(checkpoint, interrupt_at=None):
        objective, batches = assemble(new_crop_losses(), samples, "trust", 0)
        steps = iter(range(60))

        def interruptible(items, random):
            if next(steps) == interrupt_at:
                raise KeyboardInterrupt
            return batches.load(items, random)

        fit(
            objective,
            replace(batches, load=interruptible, size=8),
            60,
            PARAMS.detector.optimizer,
            CPU,
            checkpoint,
        )
        return objective.evidence

    evidence = train(tmp_path / "whole")
    weights = [frame.weight for frame in evidence.by_frame().values()]
    assert np.mean(weights[24:]) < 0.9 * np.mean(weights[:24])
    assert evidence.verdict.trust[1::2][24:].max() < evidence.verdict.trust[1::2][:24].mean()

    monkeypatch.setattr("seascaffold.training.loop.CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "cut", interrupt_at=25)
    assert train(tmp_path / "cut").by_frame() == evidence.by_frame()


def test_under_full_trust_the_batches_are_the_plain_ones(samples):
    plain = samples.load(samples.items[::9], np.random.default_rng(0))
    trusted = samples.load_by_trust(
        Verdict.on_trust(samples.slots), samples.items[::9], np.random.default_rng(0)
    )
    torch.testing.assert_close(trusted, plain | {"trust": torch.ones(len(plain["image"]))})


def test_a_distrusted_box_gives_its_place_to_others(samples):
    verdict = Verdict.on_trust(samples.slots)
    verdict.classes[samples.slots.of("frame 30", 0)] = 0
    verdict.trust[samples.slots.of("frame 31", 0)] = 0
    batch = samples.load_by_trust(
        verdict, [samples.items[31], samples.items[30]] * 4, np.random.default_rng(0)
    )
    frames = samples.slots.frame[batch["slots"][:, 0]]
    assert 31 not in frames
    assert (frames[1::2] == 30).all()
    assert batch["targets"][1::2].max() == 0
