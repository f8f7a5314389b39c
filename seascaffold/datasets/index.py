"""What is known of each frame at its own size."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seascaffold.datasets.versioned import read_json, write_json
from seascaffold.geometry.camera import Size

Split = Literal["train", "val"]


@dataclass(frozen=True)
class FrameInfo:
    """`size` is that of the upright source `image`, and `digest` a hash of its bytes."""

    split: Split
    size: Size
    image: Path
    digest: str


def write_index(path: Path, index: Mapping[str, FrameInfo]) -> None:
    frames = {name: vars(info) | {"image": info.image.as_posix()} for name, info in index.items()}
    write_json(path, {"frames": frames})


def read_index(path: Path) -> dict[str, FrameInfo]:
    return {
        name: FrameInfo(entry["split"], tuple(entry["size"]), Path(entry["image"]), entry["digest"])
        for name, entry in read_json(path)["frames"].items()
    }
