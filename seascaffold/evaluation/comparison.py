"""Is it noise? The difference between two models, with a paired bootstrap interval."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.special import ndtr, stdtrit

from seascaffold.errors import InputError
from seascaffold.evaluation.rates import Columns, Metrics, rounded, tabulated
from seascaffold.evaluation.runs import find_runs
from seascaffold.evaluation.summary import mods_rates

CONFIDENCE = 0.95
MIN_RUNS = 5

Seeds = Sequence[Mapping[str, Metrics]]
"""For each training seed, the metrics of each frame by name: the `frames` of an evaluation."""
Rates = Callable[[Columns], Columns]


def compare(model: Seeds, other: Seeds, rates: Rates = mods_rates, samples: int = 10_000) -> Metrics:
    """For each rate: its mean over the seeds of `model` and of `other`, their `difference`, `low` and `high`.

    A sample draws runs of frames, the same for both sides, and then each side's seeds.
    """
    runs = find_runs(_shared_names([*model, *other]))
    generator = np.random.default_rng(0)
    weights = _draws(generator, len(runs), samples)
    ours, theirs = (_mean_rates(seeds, runs, weights, rates, generator) for seeds in (model, other))
    tail = _tail(len(runs))
    metrics = {}
    for key in (key for key in ours if key in theirs):
        differences = ours[key] - theirs[key]
        low, high = np.quantile(differences[1:], [tail, 1 - tail])
        metrics[key] = rounded(
            {"model": ours[key][0], "other": theirs[key][0], "difference": differences[0]}
            | {"low": low, "high": high}
        )
    return {"runs": len(runs), "confidence": CONFIDENCE, "metrics": metrics}


def _shared_names(results: Seeds) -> set[str]:
    names = set(results[0])
    for result in results:
        if unpaired := names ^ set(result):
            raise InputError(f"Only some results have the frame {min(unpaired)}. Score all on one data set.")
    if len(names) < MIN_RUNS:
        raise InputError(f"An interval needs at least {MIN_RUNS} frames, not {len(names)}. Score more.")
    return names


def _draws(generator: np.random.Generator, count: int, samples: int) -> np.ndarray:
    """How often (1 + samples, count) each thing is drawn. The first row is the data as it is."""
    return np.vstack([np.ones(count), generator.multinomial(count, np.full(count, 1 / count), samples)])


def _mean_rates(
    seeds: Seeds, runs: list[list[str]], weights: np.ndarray, rates: Rates, generator: np.random.Generator
) -> Columns:
    starts = np.cumsum([0, *map(len, runs[:-1])])
    by_seed = []
    for frames in seeds:
        columns = tabulated(frames[name] for run in runs for name in run)
        by_seed.append(rates({key: weights @ np.add.reduceat(each, starts) for key, each in columns.items()}))
    drawn = _draws(generator, len(seeds), len(weights) - 1).T
    shared = [key for key in by_seed[0] if all(key in seed for seed in by_seed)]
    return {key: np.average([seed[key] for seed in by_seed], axis=0, weights=drawn) for key in shared}


def _tail(runs: int) -> float:
    """Plain percentiles of few runs are too narrow. These are widened as Student's t widens a normal."""
    return float(ndtr(np.sqrt(runs / (runs - 1)) * stdtrit(runs - 1, (1 - CONFIDENCE) / 2)))
