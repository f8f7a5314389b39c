"""The training loop."""

import time
from pathlib import Path

import torch

from seascaffold.progress import progress
from seascaffold.settings.training import Optimizer
from seascaffold.training import ranks
from seascaffold.training.batches import FRAMES, Batch, Batches
from seascaffold.training.checkpoint import load_checkpoint, save_checkpoint
from seascaffold.training.device import Device
from seascaffold.training.history import History, LossLog
from seascaffold.training.optimizers import build_optimizer, learning_rate

CHECKPOINT_SECONDS = 30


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
    start, history = 0, History()
    if checkpoint.exists():
        state = load_checkpoint(checkpoint)
        objective.load_state_dict(state["objective"])
        optimizer.load_state_dict(state["optimizer"])
        start, history = state["step"], state["history"]
        print(f"Resuming from step {start} of {steps}.")

    log, saved_at = LossLog(batches, history), time.monotonic()
    bar = progress(batches.on(device, range(start, steps)), "Training", steps, done=start, unit="step")
    for step, parts in enumerate(bar, start):
        # Dropout too must depend on the step alone.
        torch.manual_seed((batches.seed * steps + step) * ranks.count() + ranks.rank())
        optimizer.zero_grad()
        log.add(step, _backward(objective, parts, device), parts)
        _update(optimizer, settings, learning_rate(settings, step, steps, step // batches.steps_per_epoch))

        bar.set_postfix(loss=f"{log.latest:.4f}", refresh=False)
        if ranks.mean_number(time.monotonic() - saved_at) >= CHECKPOINT_SECONDS:
            state = {"objective": objective.state_dict(), "optimizer": optimizer.state_dict()}
            state |= {"step": step + 1, "history": log.read()}
            if ranks.is_writer() and all(weight.isfinite().all() for weight in objective.parameters()):
                save_checkpoint(checkpoint, state)
            saved_at = time.monotonic()
    return log.read()


def _backward(objective: torch.nn.Module, parts: list[Batch], device: Device) -> dict[str, torch.Tensor]:
    """Add up the gradients of the batch's parts, and return its losses."""
    sums: dict[str, torch.Tensor] = {}
    crops = sum(len(part[FRAMES]) for part in parts)
    for part in parts:
        with device.training_pass():
            losses = objective(part)
        total, share = torch.stack(list(losses.values())).sum(), len(part[FRAMES]) / crops
        if total.requires_grad:  # an objective may find nothing to learn from a batch
            (share * total).backward()
        for name, loss in ({"loss": total} | losses).items():
            sums[name] = sums.get(name, 0) + share * loss.detach()
    return sums


def _update(optimizer: torch.optim.Optimizer, settings: Optimizer, rate: float) -> None:
    taught = [
        weight for group in optimizer.param_groups for weight in group["params"] if weight.grad is not None
    ]
    if not taught:
        return
    ranks.average([weight.grad for weight in taught])
    if settings.max_gradient:
        torch.nn.utils.clip_grad_norm_(taught, settings.max_gradient)
    for group in optimizer.param_groups:
        group["lr"] = group["pace"] * rate
    optimizer.step()
