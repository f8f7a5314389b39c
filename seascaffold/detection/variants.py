"""Which objective goes with which way of loading crops."""

from dataclasses import replace
from functools import partial

from seascaffold.detection.evidence import Evidence
from seascaffold.detection.losses import CropLosses
from seascaffold.detection.objectives import GradientObjective, PlainObjective, TrustObjective
from seascaffold.detection.samples import CropSamples
from seascaffold.errors import InputError
from seascaffold.settings.detector import Weighting
from seascaffold.training.batches import Batches


def assemble(
    losses: CropLosses, samples: CropSamples, weighting: Weighting, seed: int
) -> tuple[PlainObjective, Batches]:
    evidence = Evidence(samples.slots, losses.model.class_count)
    batches = Batches(
        samples.items,
        samples.load,
        list(samples.labels),
        samples.settings.batch_size,
        seed,
        evidence.refresh_verdict,
    )
    if weighting == "equal":
        return PlainObjective(losses, evidence), batches
    if not any(frame.checked and (frame.classes >= 0).any() for frame in samples.labels.values()):
        raise InputError(
            "The reweight set is empty: no checked training frame has a box. Check the frames that "
            "`seascaffold pick` lists and name them in the data set's checked.txt, "
            "or set detectors to [plain]."
        )
    if weighting == "trust":
        load = partial(samples.load_by_trust, evidence.verdict)
        return TrustObjective(losses, evidence), replace(batches, load=load)
    return GradientObjective(losses, evidence), replace(batches, load=samples.load_with_checked)
