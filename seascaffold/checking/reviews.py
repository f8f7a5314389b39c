"""Frames that nobody labelled."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby, takewhile

from seascaffold.checking.findings import Finding, Kind, voyage_of
from seascaffold.datasets.annotation import Annotation
from seascaffold.datasets.index import FrameInfo

_EMPTY_RUN = 5


def check_reviews(index: Mapping[str, FrameInfo], annotations: Mapping[str, Annotation]) -> Iterator[Finding]:
    """For the segmenter, so only where there are water edges."""
    if not any(annotation.water_edges for annotation in annotations.values()):
        return
    yield from unreviewed(index, annotations, "the segmenter")
    validation = [name for name, info in index.items() if info.split == "val"]
    if validation and annotations.keys().isdisjoint(validation):
        yield Finding(
            Kind.no_validation, validation[0], f"all {len(annotations)} annotated frames are for training"
        )

    def is_empty(name: str) -> bool:
        return not (annotations[name].water_edges or len(annotations[name].boxes))

    # Labelling tools export the frames that nobody got to as empty ones.
    for _, voyage in groupby(annotations, voyage_of):
        if len(run := list(takewhile(is_empty, reversed(list(voyage))))) >= _EMPTY_RUN:
            detail = f"the first of {len(run)} empty entries, up to {run[0]}"
            yield Finding(Kind.empty_ending, run[-1], detail, len(run))


def unreviewed(frames: Iterable[str], labelled: Collection[str], model: str) -> Iterator[Finding]:
    return (
        Finding(Kind.unreviewed, name, f"no entry for {model}") for name in frames if name not in labelled
    )
