"""Data sets of a few small frames, and the data stages run on them."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from seascaffold.datasets.images import write_image
from stages import annotations, frames, horizon, inventory

ENTRY = {"water_edges": [[[0, 30], [80, 32]]], "obstacles": [{"box": [10, 35, 20, 45], "label": "boat"}]}


def noise(seed, size=(80, 60)):
    return np.random.default_rng(seed).integers(0, 256, (*size[::-1], 3), np.uint8)


def below_row(row, size=(80, 60)):
    mask = np.zeros(size[::-1], np.uint8)
    mask[row:] = 1
    return mask


def write_voyage(folder=Path("set"), name="bay"):
    """Frames a, b (train) and c (val) at 1, 2 and 3 s, pitched 0°, 10° and 20°. The focal length is 40."""
    voyage = folder / name
    for stem in "abc":
        write_image(voyage / f"frames/{stem}.jpg", noise(list(f"{name}{stem}".encode())))
        write_image(voyage / f"masks/{stem}.png", below_row(30))
    (folder / "dataset.yaml").write_text("format: 1\n")
    (voyage / "frames.csv").write_text("frame,time,split\na.jpg,1,train\nb.jpg,2,train\nc.jpg,3,val\n")
    (voyage / "annotations.json").write_text(json.dumps({"a.jpg": ENTRY, "c.jpg": {}}))
    rows = "".join(f"{time},0,{10 * (time - 1)}\n" for time in np.arange(0.125, 4, 0.25))
    (voyage / "imu.csv").write_text(f"time,roll,pitch\n{rows}")
    (voyage / "calibration.yaml").write_text("field_of_view: 90\n")
    return voyage


def write_slr(folder=Path("set")):
    """Frames 0001 (train) and 0002 (val), and 0003 in neither list."""
    for number in (1, 2, 3):
        write_image(folder / f"images/000{number}.jpg", noise(number))
        write_image(folder / f"imus/000{number}.png", below_row(20))
        write_image(folder / f"masks/000{number}m.png", below_row(30))
    for split, name in (("train", "0001"), ("val", "0002")):
        keys = f"image_dir: images\nimage_list: {split}.txt\nmask_dir: masks\nimu_dir: imus\n"
        (folder / f"{split}.yaml").write_text(keys)
        (folder / f"{split}.txt").write_text(f"{name}\n")
    entry = {"water_edges": [[[0, 30], [40, 31], [79, 32]]], "objects": [[10, 35, 5, 4]]}
    (folder / "weak_annotations.json").write_text(json.dumps({"0001.jpg": entry, "0003.jpg": entry}))
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def run_stages(*stages, folder=Path("set"), width=64):
    """Run in the working directory, and return the bytes of every output."""
    params = SimpleNamespace(
        data=SimpleNamespace(dataset=folder),
        frames=SimpleNamespace(width=width, height=32),
        horizon=SimpleNamespace(band=2, field_of_view=60, max_gap=0.5, from_image=False),
    )
    for stage in stages or (inventory, frames, annotations, horizon):
        stage.main(params)
    return {path.as_posix(): path.read_bytes() for path in Path("data").rglob("*.*")}
