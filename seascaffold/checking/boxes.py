"""The rules for the detector's boxes, which the `check` command and the `check_boxes` stage share."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from seascaffold.checking.findings import Finding, Kind
from seascaffold.checking.reviews import unreviewed
from seascaffold.checking.sky import check_sky
from seascaffold.datasets.boxes import IGNORED, FrameBoxes
from seascaffold.datasets.index import FrameInfo
from seascaffold.geometry.horizon import Horizon

_RARE_SHARE, _RARE_COUNT = 0.01, 3


def check_boxes(
    index: Mapping[str, FrameInfo],
    horizons: Mapping[str, Horizon],
    classes: list[str],
    frames: Mapping[str, FrameBoxes],
    unmapped: Collection[str] = (),
) -> Iterator[Finding]:
    """`classes` include the `unmapped` labels."""
    # A proposal's mistakes are what the reweighting is for.
    drawn = {name: frame.boxes for name, frame in frames.items() if frame.scores is None}
    yield from check_sky(index, drawn, horizons)
    yield from unreviewed(index, frames, "the detector")

    counts = count_labels(classes, frames)
    least = min(max(_RARE_SHARE * counts.total(), _RARE_COUNT), max(counts.values(), default=0))
    for name, frame in frames.items():
        for box, number in zip(frame.boxes.tolist(), frame.classes, strict=True):
            if number != IGNORED and ((label := classes[number]) in unmapped or counts[label] < least):
                kind = Kind.unmapped_label if label in unmapped else Kind.rare_label
                detail = f"{label!r}, on {counts[label]} of {counts.total()} boxes"
                yield Finding(kind, name, detail, -counts[label], label in unmapped, box=tuple(box))


def count_labels(classes: list[str], frames: Mapping[str, FrameBoxes]) -> Counter[str]:
    return Counter(classes[each] for frame in frames.values() for each in frame.classes if each != IGNORED)
