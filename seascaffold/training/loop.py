"""The training loop."""

import math
import time
from pathlib import Path

import torch

from seascaffold.errors import InputError
from seascaffold.progress import progress
from seascaffold.settings.training import Optimizer
from seascaffold.training.batches import Batches
from seascaffold.training.checkpoint import load_checkpoint, save_checkpoint
from seascaffold.training.device import Device
from seascaffold.training.optimizers import build_optimizer, learning_rate

CHECKPOINT_SECONDS = 30
History = list[dict[str, float]]
"""The mean of each loss, for each epoch."""


def fit(
    objective: torch.nn.Module,
    batches: Batches,
    steps: int,
    settings: Optimizer,
    device: Device,
    checkpoint: Path,
) -> History:
    """Minimise the sum of the named losses of `objective(batch)`, going on from `checkpoint` if it exists."""
    device.hold_for_training(objective)
    optimizer = build_optimizer(objective, settings)
    start, history = 0, [dict[str, float]() for _ in range(0, steps, batches.steps_per_epoch)]
    if checkpoint.exists():
        state = load_checkpoint(checkpoint)
        objective.load_state_dict(state["objective"])
        optimizer.load_state_dict(state["optimizer"])
        start, history = state["step"], state["history"]
        print(f"Resuming from step {start} of {steps}.")

    saved_at = time.monotonic()
    bar = progress(batches.on(device.place, range(start, steps)), "Training", steps, done=start, unit="step")
    for step, batch in enumerate(bar, start):
        # Dropout too must depend on the step alone.
        torch.manual_seed(batches.seed * steps + step)
        with device.autocast():
            losses = objective(batch)
        total = torch.stack(list(losses.values())).sum()
        values = {name: loss.item() for name, loss in ({"loss": total} | losses).items()}
        if not math.isfinite(values["loss"]):
            raise InputError(f"The loss is not finite at step {step}: {values}. Lower the learning_rate.")
        epoch, position = divmod(step, batches.steps_per_epoch)
        if total.requires_grad:  # an objective may find nothing to learn from a batch
            optimizer.zero_grad()
            total.backward()
            if settings.max_gradient:
                torch.nn.utils.clip_grad_norm_(objective.parameters(), settings.max_gradient)
            for group in optimizer.param_groups:
                group["lr"] = group["pace"] * learning_rate(settings, step, steps, epoch)
            optimizer.step()

        for name, value in values.items():
            history[epoch][name] = (history[epoch].get(name, 0) * position + value) / (position + 1)
        bar.set_postfix(loss=f"{values['loss']:.4f}", refresh=False)
        if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            state = {"objective": objective.state_dict(), "optimizer": optimizer.state_dict()}
            save_checkpoint(checkpoint, state | {"step": step + 1, "history": history})
            saved_at = time.monotonic()
    return history
