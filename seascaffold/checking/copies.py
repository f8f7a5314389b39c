"""Validation frames that repeat a training frame."""

from collections.abc import Mapping
from dataclasses import replace

from seascaffold.checking.findings import Finding, Kind, stop_if_common
from seascaffold.datasets.index import FrameInfo

Twins = Mapping[str, tuple[str, float]]
"""For a validation frame, the training frame that is most like it, and their likeness."""

_SAME_PICTURE = 0.92  # saved again, scaled or brightened; the next frame of a moving boat stays below
_SHARE_THAT_STOPS = 0.2  # a split by blocks of time has a few at the blocks' ends


def check_copies(index: Mapping[str, FrameInfo], twins: Twins) -> list[Finding]:
    same_file = {info.digest: name for name, info in index.items() if info.split == "train"}
    validation = [name for name, info in index.items() if info.split == "val"]
    found = []
    for name in validation:
        if twin := same_file.get(index[name].digest):
            found.append(Finding(Kind.near_copy, name, f"the same file as {twin}", 1, stops=True, twin=twin))
        elif name in twins:
            twin, likeness = twins[name]
            detail = f"a near copy of {twin}, with likeness {likeness:.2f}"
            found.append(Finding(Kind.near_copy, name, detail, likeness, stops=True, twin=twin))
    return [
        replace(each, stops=True) if each.size >= _SAME_PICTURE else each
        for each in stop_if_common(found, validation, _SHARE_THAT_STOPS)
    ]
