"""Reading predictions: colour pictures with one colour for each class."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.classes import PALETTE
from seascaffold.datasets.images import read_image
from seascaffold.datasets.threads import in_threads
from seascaffold.errors import InputError
from seascaffold.progress import progress

_BLACK_RED_GREEN = np.array([(0, 0, 0), (255, 0, 0), (0, 255, 0)], np.uint8)


def measure_predictions[Truth, Result](
    frames: Mapping[str, Truth], predictions: Path, measure: Callable[[Truth, Path], Result]
) -> dict[str, Result]:
    """`measure` each frame with its NAME.png. Results hold no masks, so a thread keeps just one frame."""
    paths = [predictions / f"{name}.png" for name in frames]
    require_predictions(paths)
    jobs = (partial(measure, truth, path) for truth, path in zip(frames.values(), paths, strict=True))
    return dict(zip(frames, progress(in_threads(jobs), "Scoring", len(paths)), strict=True))


def require_predictions(paths: list[Path]) -> None:
    missing = [path for path in paths if not path.is_file()]
    if missing:
        raise InputError(
            f"{missing[0]} does not exist ({len(missing)} of {len(paths)} predictions are missing). "
            "Predict every frame of the data set."
        )


def read_prediction(path: Path) -> np.ndarray:
    """The class (height, width) of each pixel."""
    image = read_image(path)
    palette = PALETTE if image[0, 0].tolist() in PALETTE.tolist() else _BLACK_RED_GREEN
    obstacle, water, sky = (np.asarray(cv2.inRange(image, colour, colour), np.uint8) for colour in palette)
    known = obstacle | water | sky
    if not known.all():
        y, x = divmod(int(known.argmin()), known.shape[1])
        raise InputError(
            f"{path} has the colour {tuple(image[y, x].tolist())} at x={x}, y={y}. Paint obstacle, water and "
            f"sky either black, red and green, or {', '.join(str(tuple(rgb)) for rgb in PALETTE.tolist())} "
            "in RGB. Do not smooth or compress the picture with loss."
        )
    return water & 1 | sky & 2
