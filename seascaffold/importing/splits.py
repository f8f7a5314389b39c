"""Which of a voyage's frames are for validation."""

from collections.abc import Collection, Mapping

import numpy as np

from seascaffold.checking.likeness import near_copies
from seascaffold.datasets.index import Split
from seascaffold.importing.sampling import Candidate

VALIDATION_SHARE = 0.2


def split_by_time(frames: list[Candidate], labelled: Collection[str]) -> dict[str, Split]:
    """The last fifth, by the labelled frames if there are any, less the near copies of training frames."""
    counted = [number for number, frame in enumerate(frames) if frame.stem in labelled]
    counted = counted if len(counted) >= 5 else list(range(len(frames)))
    held = int(VALIDATION_SHARE * len(counted))
    block = np.arange(len(frames)) >= (counted[-held] if held else len(frames))
    details, apart = np.array([frame.detail for frame in frames]), block.copy()
    while copies := [match.query for match in near_copies(details[apart], details[~apart])]:
        apart[np.flatnonzero(apart)[copies]] = False
    # A fixed camera's frames are all alike. Its block stays, for `check` to report.
    chosen = apart if apart.any() else block
    return {
        frame.stem: "val" if held_out else "train" for frame, held_out in zip(frames, chosen, strict=True)
    }


def split_like_neighbours(frames: list[Candidate], known: Mapping[str, Split]) -> dict[str, Split]:
    """Each frame joins the nearest one that has a split already."""
    places = np.array([number for number, frame in enumerate(frames) if frame.stem in known])
    nearest = (places[np.abs(places - number).argmin()] for number in range(len(frames)))
    return {frame.stem: known[frames[place].stem] for frame, place in zip(frames, nearest, strict=True)}
