import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from seascaffold.datasets.horizons import write_horizons
from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon
from seascaffold.scaffolding.labels import Labels, write_labels
from seascaffold.settings.training import Compute, Optimizer
from seascaffold.training import loop
from seascaffold.training.batches import FRAMES, Batches
from seascaffold.training.checkpoint import fingerprint, load_checkpoint
from seascaffold.training.device import Device, choose_device
from seascaffold.training.optimizers import learning_rate
from stages.segmenter_training import new_segmenter
from stages.training import resumable
from tests.scenes import PARAMS

CPU = Device(torch.device("cpu"), bfloat16=False)


def optimizer(**changes):
    values = {"name": "adamw", "learning_rate": 0.05, "encoder_pace": 1, "momentum": 0.9, "weight_decay": 0}
    values |= {"max_gradient": None}
    return Optimizer(
        **values
        | {"schedule": "cosine", "decay_power": 0.9, "decay_epochs": 50, "decay_factor": 0.1}
        | changes
    )


class Line(nn.Module):
    """Learns y = 2x + 3, with the kinds of state that a real network has."""

    def __init__(self, interrupt_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.layers = nn.Sequential(nn.Linear(1, 8), nn.BatchNorm1d(8), nn.Dropout(0.1), nn.Linear(8, 1))
        self.calls, self.interrupt_at = 0, interrupt_at

    def forward(self, batch):
        self.calls += 1
        if self.calls == self.interrupt_at:
            raise KeyboardInterrupt
        return {"error": (self.layers(batch["x"]) - 2 * batch["x"] - 3).square().mean()}


def noisy(items, random):
    x = np.divide(items, 10) - 1.5 + random.normal(0, 0.01, len(items))
    return {"x": torch.tensor(x, dtype=torch.float32)[:, None], FRAMES: torch.tensor(items)}


def train(objective, checkpoint, device=CPU, load=noisy, **changes):
    batches = Batches(range(30), load, [f"frame{number}" for number in range(30)], 16, seed=3)
    return loop.fit(objective, batches, 20, optimizer(**changes), device, checkpoint)


@pytest.mark.parametrize(
    "changes", [{}, {"name": "rmsprop", "schedule": "polynomial", "learning_rate": 0.003}]
)
def test_an_interrupted_training_ends_as_an_unbroken_one(tmp_path, monkeypatch, changes):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    unbroken, resumed = Line(), Line()
    history = train(unbroken, tmp_path / "unbroken.pt", **changes)
    with pytest.raises(KeyboardInterrupt):
        train(Line(interrupt_at=8), tmp_path / "broken.pt", **changes)

    assert train(resumed, tmp_path / "broken.pt", **changes) == history
    assert resumed.calls == 20 - 7
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)
    assert history[-1]["error"] < history[0]["error"] / 4


def test_a_loss_that_is_not_finite_names_its_frames_and_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    spoilt = {"x": torch.full((2, 1), torch.nan), FRAMES: torch.tensor([7, 3])}
    steps = iter(range(20))
    with pytest.raises(InputError, match="not finite at step 5, on the frames frame3, frame7:"):
        train(Line(), tmp_path / "a.pt", load=lambda *hand: spoilt if next(steps) == 5 else noisy(*hand))
    kept = load_checkpoint(tmp_path / "a.pt")
    assert kept["step"] == 5
    assert all(values.isfinite().all() for values in kept["objective"].values())


def test_running_out_of_memory_names_the_setting(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules[__name__])  # as a stage's script
    with pytest.raises(InputError, match=r"compute\.crops_at_once"), resumable(Line(), [], []):
        raise torch.OutOfMemoryError


def test_asking_for_a_gpu_that_is_not_there(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match=r"compute\.device"):
        choose_device(
            Compute(device="cuda", precision="auto", kernels="eager", crops_at_once=None, launcher="")
        )


def test_each_epoch_shows_every_item_in_a_new_order():
    batches = Batches(range(10), lambda items, _: items, [], 4, seed=0)
    first, second = (
        [item for step in steps for item in batches.part(step, range(4))] for steps in (range(3), range(3, 6))
    )
    assert set(first) == set(second) == set(range(10))
    assert first != second


@pytest.mark.parametrize(("frame", "used"), [("labelled", True), ("held out", False)])
def test_a_network_takes_a_horizon_only_if_it_trains_with_one(tmp_path, monkeypatch, frame, used):
    monkeypatch.chdir(tmp_path)
    write_horizons(Path("data/horizon.json"), {frame: Horizon(np.full(2, 0.5), np.zeros(2))})
    write_labels(Path("labels.h5"), [("labelled", Labels(np.ones((3, 2, 8)), np.ones((3, 2, 8), bool)))])
    assert new_segmenter(PARAMS, Path("labels.h5")).settings.use_horizon == used


def test_schedules_by_hand():
    assert learning_rate(optimizer(schedule="polynomial"), 75, 100, 7) == pytest.approx(0.05 * 0.25**0.9)
    assert learning_rate(optimizer(), 0, 100, 0) == pytest.approx(0.05 / 5)
    assert learning_rate(optimizer(), 50, 100, 0) == pytest.approx(0.025)
    stepped = [learning_rate(optimizer(schedule="step"), 0, 100, epoch) for epoch in (49, 50, 100)]
    assert stepped == pytest.approx([0.05, 0.005, 0.0005])


def test_the_fingerprint_follows_weights_files_and_settings(tmp_path):
    start, file = nn.Linear(1, 1), tmp_path / "labels"
    file.write_text("a")
    before = fingerprint(start, [file], [1])
    assert fingerprint(start, [file], [1]) == before
    assert fingerprint(start, [file], [2]) != before
    assert fingerprint(nn.Linear(1, 1), [file], [1]) != before
    file.write_text("b")
    assert fingerprint(start, [file], [1]) != before
