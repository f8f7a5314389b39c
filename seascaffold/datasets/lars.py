"""Reading one split of LaRS, the successor of MODS."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from seascaffold.datasets.documents import parse_json, read_text
from seascaffold.datasets.layouts.pictures import stem_of
from seascaffold.errors import InputError

IMAGE_LIST = "image_list.txt"
STATIC_OBSTACLE = 1
_DYNAMIC_OBSTACLES = {11, 12, 13, 14, 15, 16, 17, 19}


@dataclass(frozen=True)
class LarsFrame:
    """A panoptic mask's red is the category. `obstacles` are the colours of the dynamic ones in it."""

    semantic_mask: Path
    panoptic_mask: Path
    obstacles: list[tuple[int, ...]]


class _Image(BaseModel):
    id: int | str
    file_name: str


class _Segment(BaseModel):
    id: Annotated[int, Field(ge=0, lt=2**24)]
    category_id: int


class _Annotation(BaseModel):
    image_id: int | str
    segments_info: list[_Segment]


class _PanopticFile(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]


def read_lars(folder: Path) -> dict[str, LarsFrame]:
    """The frames in the order of the list. No picture is opened."""
    file = folder / "panoptic_annotations.json"
    if not file.exists():
        raise InputError(
            f"{file} does not exist. LaRS's images and annotations belong in one folder for each split, "
            "and only train and val have public annotations."
        )
    content = parse_json(file, _PanopticFile)
    by_id = {annotation.image_id: annotation.segments_info for annotation in content.annotations}
    segments = {stem_of(image.file_name): by_id[image.id] for image in content.images if image.id in by_id}
    frames = {}
    for name in _listed(folder / IMAGE_LIST):
        if name not in segments:
            raise InputError(f"{file} has no annotation of {name!r}. Add it, or take it out of {IMAGE_LIST}.")
        dynamic = [segment.id for segment in segments[name] if segment.category_id in _DYNAMIC_OBSTACLES]
        frames[name] = LarsFrame(
            folder / "semantic_masks" / f"{name}.png",
            folder / "panoptic_masks" / f"{name}.png",
            [tuple(number.to_bytes(3, "little")) for number in dynamic],
        )
    return frames


def _listed(path: Path) -> list[str]:
    names = Counter(stem_of(line) for line in read_text(path).splitlines() if line.strip())
    if not names:
        raise InputError(f"{path} lists no frames. Give one name a line.")
    name, count = names.most_common(1)[0]
    if count > 1:
        raise InputError(f"{path} lists the frame {name} {count} times. Keep one.")
    return list(names)
