"""Ranges against the demo's truth. After `dvc repro` on the demo: `python -m benchmarks.ranging`."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from seascaffold.datasets.calibration import Calibration
from seascaffold.datasets.classes import OBSTACLE
from seascaffold.datasets.demo.render import Sighting, View, render
from seascaffold.datasets.demo.rig import CAMERA_HEIGHT, demo_camera
from seascaffold.datasets.demo.write import demo_voyages
from seascaffold.deployment.outlines import find_outlines
from seascaffold.deployment.prediction import Obstacle
from seascaffold.deployment.predictor import Predictor
from seascaffold.deployment.rig import Rig
from seascaffold.geometry.boxes import box_ious, box_overlaps
from seascaffold.report.markdown import table

VOYAGES, TIMES = 8, range(3, 31, 3)
WIDTH, HEIGHT = 512, 384
FARTHEST, LEAST_IOU = 30, 0.3
HEADER = [
    "Obstacles from",
    "Found",
    "Median error",
    "Within 10%",
    "Of those in full view",
    "`least_range` holds",
]


def demo_views(voyages: int, times: range) -> Iterator[tuple[View, Rig, tuple[float, float]]]:
    """Frames of the demo's test voyages, each with its true rig, roll and pitch."""
    camera = demo_camera((WIDTH, HEIGHT))
    lens = {"matrix": camera.matrix.tolist(), "distortion": camera.distortion.tolist()}
    for voyage, demo_rig in demo_voyages(0, camera, voyages, for_benchmark=True):
        mounting = dict(zip(("roll", "pitch", "yaw"), demo_rig.mounting, strict=True))
        given = {"width": WIDTH, "height": HEIGHT, "mounting": mounting} | lens
        rig = Rig(Calibration.model_validate(given), CAMERA_HEIGHT)
        for time in times:
            roll, pitch, _ = voyage.track.angles(time)
            yield render(voyage, demo_rig, time), rig, (float(roll), float(pitch))


def near_obstacles(view: View) -> Iterator[tuple[Sighting, bool]]:
    """Each with whether it is in full view: no border cuts it, and no other overlaps it."""
    boxes = np.reshape([seen.box for seen in view.obstacles], (-1, 4))
    for seen, box in zip(view.obstacles, boxes, strict=True):
        if seen.range <= FARTHEST:
            yield seen, np.count_nonzero(box_overlaps(box[None], boxes)) == 1 and all(box % WIDTH)


def sightings() -> Iterator[tuple[str, float, bool, Obstacle]]:
    """Who found it, its true range, whether it is in full view, and what was found."""
    segmenter, detector = Predictor("models/segmenter"), Predictor("models/detectors/plain")
    for view, rig, attitude in demo_views(VOYAGES, TIMES):
        _, locator = rig.orient(view.image, attitude, None)
        assert locator
        outlines = find_outlines(view.mask == OBSTACLE)
        found = {
            "True masks": [locator.obstacle(Obstacle("", box.tolist()), foot) for box, foot in outlines],
            "Segmenter": segmenter.predict(view.image, rig, attitude).obstacles,
            "Detector": detector.predict(view.image, rig, attitude).obstacles,
            "Segmenter with no IMU": segmenter.predict(view.image, rig).obstacles,
        }
        for seen, in_full_view in near_obstacles(view):
            for source, obstacles in found.items():
                if match := _best_match(np.array(seen.box), obstacles):
                    yield source, seen.range, in_full_view, match


def _best_match(box: np.ndarray, obstacles: list[Obstacle]) -> Obstacle | None:
    """By the box's lower half, since a mask does not show a boat's top before a shore."""
    boxes = np.reshape([box, *(obstacle.box for obstacle in obstacles)], (-1, 4))
    boxes[:, 1] = boxes[:, 1].clip(min=(box[1] + box[3]) / 2).clip(max=boxes[:, 3])
    ious = box_ious(boxes[:1], boxes[1:])[0]
    return obstacles[ious.argmax()] if ious.max(initial=0) >= LEAST_IOU else None


def main() -> None:
    results = defaultdict(list)
    for source, true, in_full_view, found in sightings():
        error = abs((found.range or np.inf) / true - 1)
        results[source].append((error, in_full_view, (found.least_range or np.inf) <= true))
    rows = []
    for source, each in results.items():
        errors, whole, safe = map(np.array, zip(*each, strict=True))
        near = errors <= 0.1
        clear = f"{near[whole].sum()} of {whole.sum()}"
        counts = [str(len(errors)), f"{np.median(errors):.1%}", str(near.sum())]
        rows.append([source, *counts, clear, f"{safe.mean():.0%}"])
    print(table(HEADER, rows))


if __name__ == "__main__":
    main()
