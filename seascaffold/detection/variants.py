"""Which objective goes with which way of loading crops."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from seascaffold.detection.crops import Crop
from seascaffold.detection.evidence import Evidence
from seascaffold.detection.losses import CropLosses
from seascaffold.detection.objectives import GradientObjective, PlainObjective, TrustObjective
from seascaffold.detection.samples import CropSamples
from seascaffold.errors import InputError
from seascaffold.settings.detector import Weighting
from seascaffold.training.batches import Batch

Load = Callable[[Sequence[Crop | None], np.random.Generator], Batch]


def assemble(losses: CropLosses, samples: CropSamples, weighting: Weighting) -> tuple[PlainObjective, Load]:
    evidence = Evidence(samples.slots, losses.model.class_count)
    if weighting == "equal":
        return PlainObjective(losses, evidence), samples.load
    if not any(frame.checked and (frame.classes >= 0).any() for frame in samples.labels.values()):
        raise InputError(
            "The reweight set is empty: no checked training frame has a box. Check the frames that "
            "`seascaffold pick` lists and name them in the data set's checked.txt, "
            "or set detectors to [plain]."
        )
    if weighting == "trust":
        return TrustObjective(losses, evidence), partial(samples.load_by_trust, evidence.verdict)
    return GradientObjective(losses, evidence), samples.load_with_checked
