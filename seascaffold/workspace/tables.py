"""`seascaffold tables`: the scaffolding paper's Tables 1 to 4, as DVC experiments."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

from seascaffold.errors import InputError
from seascaffold.report.paper_tables import TABLES, paper_tables
from seascaffold.settings.params import Params, read_params
from seascaffold.workspace.experiments import Experiments

Changes = dict[str, object]
ONE_ROUND: Changes = {"rounds.round1": "warmup", "segmenter": "round1", "scored.segmenter": "mods"}
DENSE_WARMUP: Changes = {"masks": "[dense]", "supervision.warmup": "dense"}
DENSE = DENSE_WARMUP | {"supervision.rounds": "dense"}


def variants(params: Params, epochs: int) -> dict[str, Changes]:
    """What each row changes in the workspace's settings."""
    return {
        "slr": {},
        "no-constraints": {"pseudo_labels.consolidate": False},
        "no-features": {"features.levels": "[]"},
        "no-retraining": {"warmup.epochs": params.warmup.epochs + epochs, "segmenter": "warmup"},
        "no-pairwise": {"warmup.lambda_pairwise": 0, "retrain.lambda_pairwise": 0},
        "dense-warmup": DENSE_WARMUP,
        "dense": DENSE,
        "two-rounds": {"rounds.round2": "round1", "segmenter": "round2"},
        "three-rounds": {"rounds.round2": "round1", "rounds.round3": "round2", "segmenter": "round3"},
        **{
            f"{name}-dense": DENSE | {"network.decoder": name}
            for name in ("refinenet", "deeplabv3", "bisenet", "wasr")
        },
        **{f"{name}-slr": {"network.decoder": name} for name in ("deeplabv3", "wasr")},
    }


def run_tables(root: Path, tables: list[int], seeds: int, epochs: int | None, jobs: int) -> str:
    params = read_params(root / "params.yaml")
    if not params.segmentation:
        raise InputError("The segmenter is off in params.yaml, and the tables need it. See docs/pipeline.md.")
    epochs = epochs or params.retrain.epochs
    changes, experiments = variants(params, epochs), Experiments(root, jobs)
    wanted = [name for name in changes if any(name in TABLES[number].rows for number in tables)]

    def run(variant_and_seed: tuple[str, int]) -> Mapping[str, float]:
        variant, seed = variant_and_seed
        own = ONE_ROUND | {"seed": seed, "retrain.epochs": epochs} | changes[variant]
        experiments.run(f"{variant}-seed{seed}", own, ["evaluate@segmenter"])
        return experiments.metrics(f"{variant}-seed{seed}", "mods")

    scores: dict[str, list[Mapping[str, float]]] = {name: [] for name in wanted}
    # The first row goes ahead, since the others reuse its stages.
    for names in (wanted[:1], wanted[1:]):
        planned = list(product(names, range(seeds)))
        for (name, _), metrics in zip(planned, experiments.each(run, planned), strict=True):
            scores[name].append(metrics)
    budget = f"{params.warmup.epochs} epochs of warm-up, and {epochs} in a round."
    return f"{budget}\n\n{paper_tables(tables, scores)}"
