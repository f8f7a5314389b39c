"""From a COCO file to checked entries under the names of their frames."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from seascaffold.datasets.annotation_reader import Entry, Obstacle, check_scale, check_shapes
from seascaffold.datasets.coco import Image, read_coco
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.layouts.names import FrameNames
from seascaffold.errors import InputError
from seascaffold.geometry.camera import Size


@dataclass(frozen=True)
class Drawn:
    """What one file says of one frame. There are `scores` where a detector drew it."""

    file: Path
    entry: Entry
    scores: list[float] | None = None


def read_coco_frames(file: Path, index: Mapping[str, FrameInfo], names: FrameNames) -> dict[str, Drawn]:
    """Images that `names` knows and the index does not are left out."""
    coco = read_coco(file)
    obstacles, scores = defaultdict(list), defaultdict(list)
    for annotation, label in zip(coco.annotations, coco.labels(), strict=True):
        obstacles[annotation.image_id].append(Obstacle.model_construct(box=annotation.corners(), label=label))
        scores[annotation.image_id].append(annotation.score)
    proposed = coco.proposed_images()

    frames: dict[str, Drawn] = {}
    for image in coco.images:
        name, place = names.find(image.file_name, file), f"{file}, {image.file_name}"
        if name not in index:
            continue
        if name in frames:
            raise InputError(f"{place}: this is a second image for {name}. Merge the two.")
        entry, own = Entry(obstacles=obstacles[image.id]), scores[image.id]
        _check_size(image, index[name].size, place)
        check_shapes(entry, index[name].size, place)
        filled = [1.0 if score is None else score for score in own]
        frames[name] = Drawn(file, entry, filled if image.id in proposed else None)
    check_scale({name: drawn.entry for name, drawn in frames.items()}, index, file)
    return frames


def _check_size(image: Image, size: Size, place: str) -> None:
    stated = image.width or size[0], image.height or size[1]
    if stated != size:
        raise InputError(
            f"{place}: the boxes are for {stated[0]:g}x{stated[1]:g} pixels, and the upright image has "
            f"{size[0]}x{size[1]}. Use the image that they were drawn on, or convert the boxes and the size."
        )
