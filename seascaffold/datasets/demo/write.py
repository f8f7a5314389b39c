"""Writing the demo: voyages to learn from, in the project's own layout, and others to be scored on."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml

from seascaffold.datasets.demo.benchmark import write_benchmark
from seascaffold.datasets.demo.render import render
from seascaffold.datasets.demo.rig import Rig, demo_camera, random_rig
from seascaffold.datasets.demo.voyage import Track, Voyage, random_voyage
from seascaffold.datasets.images import write_image
from seascaffold.geometry.camera import Camera, Size
from seascaffold.progress import progress

_SECONDS_PER_FRAME = 3.0
_SECONDS_PER_IMU_ROW = 0.0493
_IMU_NOISE_DEGREES = 0.05


def write_demo(
    dataset: Path,
    benchmark: Path,
    *,
    seed: int,
    size: Size,
    voyages: int,
    frames_per_voyage: int,
    test_sequences: int,
) -> None:
    """The last sixth of the voyages, and at least one, are for validation."""
    camera = demo_camera(size)
    times = [_SECONDS_PER_FRAME * (index + 1) for index in range(frames_per_voyage)]
    dataset.mkdir(parents=True, exist_ok=True)
    (dataset / "dataset.yaml").write_text("format: 1\n")
    training: list[str] = []
    for number, (voyage, rig) in enumerate(demo_voyages(seed, camera, voyages)):
        folder = dataset / f"voyage-{number:02}"
        split = "train" if number < voyages - max(1, voyages // 6) else "val"
        _write_voyage(folder, voyage, rig, times, split)
        if split == "train":
            training += [f"{folder.name}/{index:04}" for index in range(frames_per_voyage)]
    _write_checked(dataset / "checked.txt", training)
    write_benchmark(benchmark, demo_voyages(seed, camera, test_sequences, for_benchmark=True), times)


def demo_voyages(
    seed: int, camera: Camera, count: int, *, for_benchmark: bool = False
) -> Iterator[tuple[Voyage, Rig]]:
    """Each has a random stream of its own, so asking for more leaves the first ones as they are."""
    title = "Rendering test voyages" if for_benchmark else "Rendering voyages"
    for number in progress(range(count), title, unit="voyage"):
        rng = np.random.default_rng([seed, for_benchmark, number])
        yield random_voyage(rng), random_rig(rng, camera, bow_in_view=number % 3 == 0)


def _write_voyage(folder: Path, voyage: Voyage, rig: Rig, times: list[float], split: str) -> None:
    rows, annotations = ["frame,time,split\n"], {}
    for index, time in enumerate(times):
        view, name = render(voyage, rig, time), f"{index:04}"
        write_image(folder / f"frames/{name}.jpg", view.image)
        write_image(folder / f"masks/{name}.png", view.mask)
        rows.append(f"{name}.jpg,{time:.3f},{split}\n")
        annotations[f"{name}.jpg"] = {
            "water_edges": [edge.tolist() for edge in view.water_edges],
            "obstacles": [{"box": seen.box, "label": seen.label} for seen in view.obstacles],
        }
    (folder / "frames.csv").write_text("".join(rows))
    (folder / "annotations.json").write_text(json.dumps(annotations))
    _write_imu(folder / "imu.csv", voyage.track, times, np.random.default_rng(voyage.noise_seed))
    _write_calibration(folder / "calibration.yaml", rig)
    if rig.bow_in_view:
        write_image(folder / "hull.png", rig.bow[0] * np.uint8(255))


def _write_checked(path: Path, names: list[str]) -> None:
    """A sixth of the frames, and at least two, evenly spaced."""
    count = min(len(names), max(2, round(len(names) / 6)))
    path.write_text("".join(f"{names[int((step + 0.5) * len(names) / count)]}\n" for step in range(count)))


def _write_imu(path: Path, track: Track, frame_times: list[float], rng: np.random.Generator) -> None:
    times = np.arange(frame_times[0] - 0.5, frame_times[-1] + 0.5, _SECONDS_PER_IMU_ROW)
    angles = track.angles(times) + rng.normal(0, _IMU_NOISE_DEGREES, (3, len(times)))
    np.savetxt(
        path, np.column_stack([times, *angles]), "%.4f", ",", header="time,roll,pitch,yaw", comments=""
    )


def _write_calibration(path: Path, rig: Rig) -> None:
    calibration = {
        "width": rig.camera.size[0],
        "height": rig.camera.size[1],
        "matrix": rig.camera.matrix.tolist(),
        "distortion": rig.camera.distortion.tolist(),
        "mounting": dict(zip(("roll", "pitch", "yaw"), rig.mounting, strict=True)),
    }
    path.write_text(yaml.safe_dump(calibration, sort_keys=False, default_flow_style=None))
