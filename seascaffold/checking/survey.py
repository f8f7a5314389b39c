"""All that the rules need of the images, so that a corrected label decodes none."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from seascaffold.checking.likeness import near_copies
from seascaffold.datasets.images import read_hull
from seascaffold.datasets.index import FrameInfo
from seascaffold.datasets.inventory import FrameSources
from seascaffold.datasets.threads import in_threads
from seascaffold.geometry.horizon import Horizon
from seascaffold.geometry.image_horizon import horizon_from_image
from seascaffold.progress import progress


@dataclass(frozen=True)
class Lookout:
    """The settings of the same names under `horizon`."""

    from_image: bool
    field_of_view: float
    image_band: float

    def horizon(self, image: np.ndarray, hull: np.ndarray | None) -> Horizon | None:
        return (
            horizon_from_image(image, self.field_of_view, self.image_band, hull) if self.from_image else None
        )


def for_each_frame[Result](
    cameras: list[FrameSources], look: Callable[[FrameSources, str, np.ndarray | None], Result], title: str
) -> dict[str, Result]:
    """`look(camera, name, hull)`, in threads."""
    names = [name for camera in cameras for name in camera.images]

    def jobs() -> Iterator[Callable[[], Result]]:
        for camera in cameras:
            hull = read_hull(camera.hull) if camera.hull else None
            yield from (partial(look, camera, name, hull) for name in camera.images)

    return dict(zip(names, progress(in_threads(jobs()), title, len(names)), strict=True))


def find_twins(
    index: Mapping[str, FrameInfo], signatures: Mapping[str, np.ndarray]
) -> dict[str, tuple[str, float]]:
    """For a validation frame with near copies in training, the nearest one and its likeness."""
    validation, training = (
        [name for name in index if index[name].split == split] for split in ("val", "train")
    )
    queries, known = ([signatures[name] for name in names] for names in (validation, training))
    return {
        validation[match.query]: (training[match.known], round(match.likeness, 3))
        for match in sorted(near_copies(queries, known), key=lambda match: (match.query, match.likeness))
    }
