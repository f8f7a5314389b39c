"""The parts of a COCO file that boxes need. Other keys are passed over."""

import math
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from seascaffold.datasets.documents import Finite, parse_json

PROPOSALS_MARK = "seascaffold_proposals"
"""The key in `info` of a file that a detector wrote. Its value is the file's format."""

Id = Annotated[int | str, AfterValidator(str)]


class Image(BaseModel):
    """A side of 0 is unknown."""

    id: Id
    file_name: str
    width: Finite | None = None
    height: Finite | None = None


class Category(BaseModel):
    id: Id
    name: str | int


class Attributes(BaseModel):
    """CVAT stores a turned box upright, with its angle in degrees."""

    rotation: Finite = 0


class Annotation(BaseModel):
    image_id: Id
    category_id: Id | None = None
    bbox: tuple[Finite, Finite, Finite, Finite]
    iscrowd: bool | None = None
    score: Annotated[Finite, Field(ge=0, le=1)] | None = None
    attributes: Attributes | Any = Field(None, union_mode="left_to_right")

    def corners(self) -> tuple[float, float, float, float]:
        """x0, y0, x1, y1 of the upright box around it."""
        x, y, width, height = self.bbox
        angle = math.radians(self.attributes.rotation) if isinstance(self.attributes, Attributes) else 0
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        dx, dy = (width * cos + height * sin - width) / 2, (width * sin + height * cos - height) / 2
        return x - dx, y - dy, x + width + dx, y + height + dy


class Coco(BaseModel):
    info: Any = None
    images: list[Image]
    annotations: list[Annotation]
    categories: list[Category] = []

    @model_validator(mode="after")
    def _ids_agree(self) -> Self:
        images, categories = _ids("images", self.images), _ids("categories", self.categories)
        for number, annotation in enumerate(self.annotations):
            if annotation.image_id not in images:
                raise ValueError(f"annotation {number}: no image has the id {annotation.image_id}")
            if annotation.category_id is not None and annotation.category_id not in categories:
                raise ValueError(f"annotation {number}: no category has the id {annotation.category_id}")
        return self

    def labels(self) -> list[str | None]:
        """The label of each annotation. A crowd has none."""
        names: dict[object, str] = {category.id: str(category.name) for category in self.categories}
        return [None if each.iscrowd else names.get(each.category_id) for each in self.annotations]

    def is_marked(self) -> bool:
        return isinstance(self.info, dict) and PROPOSALS_MARK in self.info

    def proposed_images(self) -> set[int | str]:
        """Those whose boxes a detector drew. In its file, one without boxes is one where it found nothing."""
        scored = {each.image_id for each in self.annotations if each.score is not None}
        drawn = {each.image_id for each in self.annotations} - scored
        images = {image.id for image in self.images}
        return images if self.is_marked() else images - drawn if scored else set()


def _ids(part: str, items: list[Image] | list[Category]) -> set[int | str]:
    ids: set[int | str] = set()
    for item in items:
        if item.id in ids:
            raise ValueError(f"two {part} have the id {item.id}")
        ids.add(item.id)
    return ids


def read_coco(path: Path) -> Coco:
    return parse_json(path, Coco)
