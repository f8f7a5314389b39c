"""The share of planted faults that `seascaffold check` finds. It works on copies of the two data sets.

python -m benchmarks.planted_faults MASTR DEMO SEED...
"""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from seascaffold.checking.audit import audit_dataset
from seascaffold.checking.findings import Finding, Kind
from seascaffold.datasets.images import read_binary_mask, read_image, size_of, write_image
from seascaffold.settings.params import read_params

Outcomes = Iterator[tuple[str, list[Finding]]]
"""Each planted fault, and the findings that name it."""

HORIZON_KINDS = {Kind.water_above_horizon, Kind.horizon_off_image, Kind.horizon_off_edge}
MOVES = {"horizon 25 px up": (-25, 0), "horizon 25 px down": (25, 0), "horizon tilted by 5°": (0, 5)}
COPIES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "copy, saved again": lambda image: image,
    "copy, scaled and brightened": lambda image: cv2.convertScaleAbs(image[::2, ::2], alpha=1.15),
    "copy, shifted by 8 px": lambda image: np.roll(image, (-5, 6), (0, 1)),
}
LOGS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], str]] = {
    "roll and pitch swapped": (lambda log: log[:, [0, 2, 1, 3]], ""),
    "roll negated": (lambda log: log * (1, -1, 1, 1), ""),
    "pitch negated": (lambda log: log * (1, 1, -1, 1), ""),
    "both negated": (lambda log: log * (1, -1, -1, 1), ""),
    "radians headed as degrees": (lambda log: log * (1, *[np.pi / 180] * 3), ""),
    "degrees headed as radians": (lambda log: log, " (rad)"),
}


def check(folder: Path) -> list[Finding]:
    return audit_dataset(folder, read_params(Path("params.yaml")).horizon, None, []).findings


def in_mastr(folder: Path, rng: np.random.Generator) -> Outcomes:
    """Each training frame gets one fault."""
    file = folder / "weak_annotations.json"
    entries, planted = json.loads(file.read_text()), []
    for name in (folder / "train_images.txt").read_text().split():
        mask, boxes = folder / f"imus/{name}.png", entries[f"{name}.jpg"]["objects"]
        fault = rng.choice([*MOVES, "box in the sky", *COPIES], p=[0.2] * 4 + [0.2 / 3] * 3)
        if fault in MOVES:
            move_horizon(mask, MOVES[fault][0], MOVES[fault][1] * int(rng.choice([-1, 1])))
            planted.append((fault, name, HORIZON_KINDS))
        elif fault in COPIES:
            write_image(
                folder / f"images/{name}c.jpg", COPIES[fault](read_image(folder / f"images/{name}.jpg"))
            )
            with (folder / "val_images.txt").open("a") as names:
                names.write(f"\n{name}c")
            planted.append((fault, f"{name}c", {Kind.near_copy}))
        elif boxes and lift_box(boxes[rng.integers(len(boxes))], read_binary_mask(mask), rng):
            planted.append((fault, name, {Kind.box_in_sky}))
    file.write_text(json.dumps(entries))
    found = check(folder)
    for fault, name, kinds in planted:
        yield fault, [finding for finding in found if finding.frame == name and finding.kind in kinds]


def move_horizon(path: Path, pixels: float, degrees: float) -> None:
    """The tilt is about the middle column."""
    mask = read_binary_mask(path)
    width, height = size_of(mask)
    rows = (~mask).sum(axis=0) + pixels + np.tan(np.radians(degrees)) * (np.arange(width) - width / 2)
    write_image(path, (np.arange(height)[:, None] >= rows).astype(np.uint8))


def lift_box(box: list[int], below: np.ndarray, rng: np.random.Generator) -> bool:
    """To anywhere between the top of the frame and 15 px above the horizon, if it fits there."""
    x, _, width, height = map(int, box)
    room = int((~below[:, x : x + width + 1]).sum(axis=0).min()) - 15 - height
    if room > 0:
        box[1] = int(rng.integers(room))
    return room > 0


def in_demo(folder: Path, rng: np.random.Generator) -> Outcomes:
    """Each voyage gets each fault in turn."""
    logs = {path: np.loadtxt(path, delimiter=",", skiprows=1) for path in sorted(folder.glob("*/imu.csv"))}

    def with_gap(log: np.ndarray) -> np.ndarray:
        start = rng.uniform(log[0, 0], log[-1, 0] - 5)
        return log[(log[:, 0] <= start) | (log[:, 0] > start + rng.uniform(0.6, 4))]

    for fault, (change, unit) in (LOGS | {"gap of 0.6 to 4 s": (with_gap, "")}).items():
        header = f"time,roll{unit},pitch{unit},yaw{unit}"
        for path, log in logs.items():
            np.savetxt(path, change(log), "%.6f", ",", header=header, comments="")
        kinds = {Kind.imu_gap if change is with_gap else Kind.imu_axes}
        if unit:  # an angle of over a turn is refused as the log is read
            kinds.add(Kind.unreadable)
        found = [finding for finding in check(folder) if finding.kind in kinds]
        yield from ((fault, [finding for finding in found if str(path) in finding.detail]) for path in logs)


def copy_without_masks(source: Path, target: Path) -> Path:
    for path in source.rglob("*.*"):
        if path.parent.name != "masks":
            (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target / path.relative_to(source))
    return target


def main(mastr: str, demo: str, *seeds: str) -> None:
    outcomes = defaultdict(list)
    for plant, source, own_seeds in ((in_mastr, mastr, seeds), (in_demo, demo, seeds[:1])):
        for seed in own_seeds:
            with tempfile.TemporaryDirectory() as scratch:
                copy = copy_without_masks(Path(source), Path(scratch))
                for fault, found in plant(copy, np.random.default_rng(int(seed))):
                    outcomes[fault].append(found)
    print("| Fault | Planted | Found | As an error |\n|---|---|---|---|")
    for fault, results in sorted(outcomes.items()):
        named = np.mean([bool(findings) for findings in results])
        errors = np.mean([any(finding.stops for finding in findings) for findings in results])
        print(f"| {fault} | {len(results)} | {named:.1%} | {errors:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
