"""Writing voyages in the layout of the MODS benchmark."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from seascaffold.datasets.demo.render import Sighting, View, render
from seascaffold.datasets.demo.rig import Rig
from seascaffold.datasets.demo.voyage import Voyage
from seascaffold.datasets.images import write_image
from seascaffold.geometry.attitude import down_in_camera, rotation_from_angles
from seascaffold.geometry.camera import Camera

_TYPES = {"boat": "ship", "buoy": "other"}


def write_benchmark(folder: Path, voyages: Iterable[tuple[Voyage, Rig]], times: list[float]) -> None:
    (folder / "calibration").mkdir(parents=True, exist_ok=True)
    sequences, coverage = [], []
    for number, (voyage, rig) in enumerate(voyages):
        name = f"demo1-{number:03}"
        sequence = folder / "sequences" / name
        _write_calibration(folder / "calibration/calibration-demo1.yaml", rig.camera)
        if rig.bow_in_view:
            write_image(sequence / "ignore_mask.png", rig.bow[0] * np.uint8(255))
        frames, covered = [], []
        for index, time in enumerate(times):
            view = render(voyage, rig, time)
            write_image(sequence / f"frames/{index:04}.jpg", view.image)
            write_image(sequence / f"imus/{index:04}.png", view.below_horizon.astype(np.uint8))
            frames.append(_frame(index, view) | _tilt(voyage, rig, time))
            covered.append({"obstacles": [_coverage(*seen, view) for seen in enumerate(view.obstacles)]})
        path = f"/{name}/frames/"
        sequences.append(
            {"id": number, "path": path, "num_frames": len(frames), "exhaustive": 1, "frames": frames}
        )
        coverage.append({"frames": covered})
    (folder / "mods.json").write_text(
        json.dumps({"dataset": {"num_seq": len(sequences), "sequences": sequences}})
    )
    (folder / "dextr_coverage.json").write_text(json.dumps({"sequences": coverage}))


def _write_calibration(path: Path, camera: Camera) -> None:
    storage = cv2.FileStorage(".yaml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("M1", camera.matrix)
    storage.write("D1", camera.distortion[None])
    path.write_text(storage.releaseAndGetString())


def _tilt(voyage: Voyage, rig: Rig, time: float) -> dict[str, float]:
    """MODS's angles are the camera's: Rz(-roll) Rx(pitch) turns its y axis into the direction of gravity."""
    attitude = rotation_from_angles(*voyage.track.angles(time))
    x, y, z = down_in_camera(attitude, rotation_from_angles(*rig.mounting))
    roll, pitch = np.degrees([np.arctan2(x, y), np.arcsin(z)]).round(4).tolist()
    return {"roll": roll, "pitch": pitch}


def _frame(index: int, view: View) -> dict[str, Any]:
    obstacles = []
    for number, seen in enumerate(view.obstacles):
        x0, y0, x1, y1 = seen.box
        bbox, area = [x0, y0, x1 - x0, y1 - y0], (x1 - x0) * (y1 - y0)
        obstacles.append({"id": number, "type": _TYPES[seen.label], "bbox": bbox, "area": area})
    return {
        "id": index,
        "image_file_name": f"{index:04}.jpg",
        "exhaustive": 1,
        "obstacles": obstacles,
        "water_edges": [
            {"x_axis": edge[:, 0].tolist(), "y_axis": edge[:, 1].tolist()} for edge in view.water_edges
        ],
    }


def _coverage(number: int, seen: Sighting, view: View) -> dict[str, float]:
    """The shares of a box that its obstacle fills, and that lie above a water edge."""
    x0, y0, x1, y1 = seen.box
    edge_rows = np.zeros(x1 - x0)
    for edge in view.water_edges:
        edge_rows += np.interp(np.arange(x0, x1) + 0.5, edge[:, 0], edge[:, 1], left=0, right=0)
    above = np.arange(y0, y1)[:, None] + 0.5 < edge_rows
    return {
        "id": number,
        "expected_coverage": round(seen.pixels / above.size, 4),
        "p_above_water_edge": round(float(above.mean()), 4),
    }
