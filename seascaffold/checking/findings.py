"""What the rules find, and which of it stops training."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import Enum

from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon

# Labels have slips, and training bears a few. Gross faults stop it from this share of the frames on.
_SHARE_THAT_STOPS = 0.02
_FEWEST_THAT_STOP = 3


class Kind(Enum):
    """A title and a remedy. Causes come before their symptoms."""

    unreadable = "Files that cannot be used", "Correct them and check again: they can hide other problems."
    imu_axes = (
        "IMU logs in another convention",
        "Correct the log: roll is positive with starboard down, and pitch with the bow up. If the camera "
        "does not look ahead, give its yaw under mounting in calibration.yaml.",
    )
    unmapped_label = (
        "Labels that the settings do not know",
        "Correct the label, or add it to boxes.classes or boxes.background in params.yaml.",
    )
    near_copy = (
        "Validation frames that repeat a training frame",
        "They flatter the scores. Remove one of each pair, or split by voyage or by blocks of time.",
    )
    water_above_horizon = (
        "Water edges above the horizon",
        "If the edge is right, correct the horizon's mask, or mounting and clock_offset in calibration.yaml.",
    )
    horizon_off_image = (
        "Horizons that are not where the image shows one",
        "Correct the horizon's mask, or mounting and clock_offset in calibration.yaml.",
    )
    box_in_sky = "Boxes in the sky", "Move or remove the box. If it is right, the horizon is too low."
    horizon_off_edge = (
        "Horizons that keep away from the water edge",
        "Beside a near shore or a pier that is right. Otherwise correct the horizon's mask or the mounting.",
    )
    imu_gap = (
        "Gaps in an IMU log",
        "Add the missing rows or raise horizon.max_gap. Until then, only the image gives a horizon there.",
    )
    no_validation = (
        "No annotated validation frame",
        "Your own labels give the segmenter no score. Label one, or import again with --split time.",
    )
    rare_label = "Rare labels", "Each is a class of its own. If it is a misspelling, correct it."
    empty_ending = (
        "Empty entries at the end of a voyage",
        "They teach that all is water or sky. If nobody looked at these frames, remove their entries.",
    )
    unreviewed = (
        "Unreviewed frames",
        "Training passes them over. Label them, or give open water an empty entry.",
    )

    def __init__(self, title: str, remedy: str) -> None:
        self.title, self.remedy = title, remedy


ACCEPTABLE = [kind.name for kind in Kind if kind not in (Kind.unreadable, Kind.unmapped_label)]
"""The other two stop the stages that read the files."""


@dataclass(frozen=True)
class Finding:
    """`size` ranks the findings of one kind. A picture shows the `twin` frame, a `box` or a `better` line."""

    kind: Kind
    frame: str | None
    detail: str
    size: float = 0
    stops: bool = False
    twin: str | None = None
    box: tuple[float, ...] | None = None
    better: Horizon | None = None


def stop_if_common(
    findings: list[Finding], judged: Iterable[str], share: float = _SHARE_THAT_STOPS
) -> list[Finding]:
    """Gross findings stop training if they touch `share` of all the frames `judged`, or of one voyage's."""
    totals = Counter(group for name in judged for group in _groups(name))
    faulty = Counter(
        group for name in {each.frame for each in findings if each.stops} for group in _groups(name or "")
    )
    common = {
        group for group, count in faulty.items() if count >= max(_FEWEST_THAT_STOP, share * totals[group])
    }
    return [
        replace(each, stops=each.stops and not common.isdisjoint(_groups(each.frame or "")))
        for each in findings
    ]


def voyage_of(frame: str) -> str:
    return frame.rpartition("/")[0]


def _groups(frame: str) -> set[str]:
    return {"", voyage_of(frame)}


def worst_first(findings: Iterable[Finding], accepted: Collection[str] = ()) -> list[Finding]:
    """Each once. Those of an `accepted` kind stop nothing."""
    if unknown := set(accepted) - set(ACCEPTABLE):
        raise InputError(f"{min(unknown)!r} cannot be accepted. The kinds are {', '.join(ACCEPTABLE)}.")
    rank = {kind: place for place, kind in enumerate(Kind)}
    judged = (replace(each, stops=False) if each.kind.name in accepted else each for each in findings)
    distinct: dict[object, Finding] = {}
    for each in sorted(judged, key=lambda each: (not each.stops, rank[each.kind], -each.size)):
        distinct.setdefault((each.kind, each.frame, each.detail), each)
    return _without_side_effects(list(distinct.values()))


def _without_side_effects(findings: list[Finding]) -> list[Finding]:
    """Above a horizon that is too low, every far boat seems to be in the sky."""
    too_low = {each.frame: each.stops for each in findings if each.kind is Kind.water_above_horizon}
    return [
        each
        for each in findings
        if not (each.kind is Kind.box_in_sky and each.frame in too_low and too_low[each.frame] >= each.stops)
    ]
