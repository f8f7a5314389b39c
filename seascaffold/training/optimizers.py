"""Optimisers and learning rate schedules."""

import math

import torch

from seascaffold.settings.training import Optimizer

RISING_SHARE = 0.05


def build_optimizer(objective: torch.nn.Module, settings: Optimizer) -> torch.optim.Optimizer:
    """Each group of parameters has a `pace`, its share of the learning rate."""
    groups: dict[float, list[torch.nn.Parameter]] = {}
    for name, parameter in objective.named_parameters():
        groups.setdefault(settings.encoder_pace if ".encoder." in name else 1, []).append(parameter)
    parameters = [{"params": group, "pace": pace} for pace, group in groups.items()]
    rate, momentum, decay = settings.learning_rate, settings.momentum, settings.weight_decay
    if settings.name == "rmsprop":
        return torch.optim.RMSprop(parameters, rate, momentum=momentum, weight_decay=decay)
    return torch.optim.AdamW(parameters, rate, (momentum, 0.999), weight_decay=decay, fused=True)


def learning_rate(settings: Optimizer, step: int, steps: int, epoch: int) -> float:
    if settings.schedule == "step":
        return settings.learning_rate * settings.decay_factor ** (epoch // settings.decay_epochs)
    if settings.schedule == "polynomial":
        return settings.learning_rate * (1 - step / steps) ** settings.decay_power
    rise = min(1, (step + 1) / (RISING_SHARE * steps))
    return settings.learning_rate * rise * (1 + math.cos(math.pi * step / steps)) / 2
