"""`seascaffold blends`: the reweighting paper's Table 1, as DVC experiments."""

from itertools import product
from pathlib import Path

from seascaffold.errors import InputError
from seascaffold.report.blend_table import Run, blend_table
from seascaffold.settings.params import read_params
from seascaffold.workspace.experiments import Experiments

# The paper's third blend has 9,000 labels where its first has 20,000, and 85% of them are trusted.
BLENDS: dict[str, dict[str, float]] = {
    "i": {"label_share": 1, "untrusted_share": 0, "damaged_share": 0},
    "ii": {"label_share": 1, "untrusted_share": 0.05, "damaged_share": 0},
    "iii": {"label_share": 0.38, "untrusted_share": 0.15, "damaged_share": 0},
    "harder": {"label_share": 1, "untrusted_share": 0, "damaged_share": 0.4},
}
CHECKED_SHARE = 0.1


def run_blends(root: Path, seeds: int, steps: int, jobs: int) -> str:
    params = read_params(root / "params.yaml")
    if not params.detection:
        raise InputError("The detector is off in params.yaml, and the blends need it. See docs/detector.md.")
    experiments = Experiments(root, jobs)
    shared = {
        "detection": "[stand_in]",
        "stand_ins": "[stand_in]",
        "detectors": "[plain,reweighted]",
        "detector.steps": steps,
        "blend.checked_share": CHECKED_SHARE,
    }

    def run(seed_and_blend: tuple[int, str]) -> Run:
        seed, blend = seed_and_blend
        name, damaged = f"blend-{blend}-seed{seed}", BLENDS[blend]["damaged_share"]
        own = {"seed": seed, "blend.seed": seed} | {
            f"blend.{key}": value for key, value in BLENDS[blend].items()
        }
        experiments.run(name, shared | own, ["evaluate_detector", *["suspects"] * bool(damaged)])
        suspects = experiments.metrics(name, "suspects") if damaged else {}
        return Run(blend, experiments.metrics(name, "detector"), suspects)

    # Once, or every job would train its own.
    Experiments(root, jobs=1).run("stand-in", shared, ["stand_in"])
    runs = experiments.each(run, list(product(range(seeds), BLENDS)))
    return f"{steps} steps, reweighted by the {params.weighting['reweighted']} rule.\n\n{blend_table(runs)}"
