"""Choosing the frames of a recording that are worth labelling."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from seascaffold.checking.likeness import NEAR_COPY, likeness, signature
from seascaffold.datasets.images import resize_image, size_of
from seascaffold.datasets.recordings.recording import Shot
from seascaffold.datasets.recordings.stills import Stills
from seascaffold.datasets.recordings.video import Video
from seascaffold.datasets.threads import in_threads
from seascaffold.geometry.camera import Size
from seascaffold.importing.sources import Take
from seascaffold.progress import progress

DEFAULT_FRAMES = 200
_CHOICE = 3  # candidates for each frame that is kept
_LEAST_CANDIDATES = 100  # the fit of the mounting wants as many, however few are kept
_LEAST_STEP = 0.39  # seconds
_NEW_SCENE = 300  # seconds, after which a fixed camera's view counts as new
_SAME_PICTURE = 0.97  # the likeness that is a near copy even then
_RIVALS = 4
_BLANK = 2  # the spread of grey levels under a lens cap
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 95)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A frame that waits in `file`. `look` is a thumbnail, and `detail` its signature."""

    stem: str
    time: float | None
    file: Path
    size: Size
    look: np.ndarray
    detail: np.ndarray


def gather(
    take: Take, needed: Collection[str], frames: int | Literal["all"] | None, folder: Path
) -> list[Candidate]:
    """In one pass: the `needed` stems, and frames at even steps. A folder's images are all looked at."""
    recording, wanted = take.recording, frames if isinstance(frames, int) else DEFAULT_FRAMES
    every = frames == "all" or isinstance(recording, Stills)
    stride = max(1, recording.count // max(_CHOICE * wanted, _LEAST_CANDIDATES))

    def jobs() -> Iterator[Callable[[], Candidate]]:
        last = -np.inf
        for number, shot in enumerate(progress(recording, take.voyage, recording.count)):
            stem, time = take.stem(shot.name), shot.time or 0
            if every or stem in needed or (number % stride == 0 and abs(time - last) > _LEAST_STEP):
                # A video's frame must be decoded before the next is taken.
                decode = shot.decode().view if isinstance(recording, Video) else shot.decode
                yield partial(_candidate, stem, replace(shot, decode=decode), folder)
                last = time

    folder.mkdir(parents=True)
    return list(in_threads(jobs()))


def _candidate(stem: str, shot: Shot, folder: Path) -> Candidate:
    image = shot.decode()
    suffix, content = shot.original() if shot.original else (".jpg", _jpeg(image))
    (file := folder / f"{stem}{suffix}").write_bytes(content)
    look = resize_image(cv2.resize(image, (128, 96)), (8, 6)).astype(np.float32)
    return Candidate(stem, shot.time, file, size_of(image), look, signature(image))


def _jpeg(image: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), _JPEG)[1].tobytes()


def choose(candidates: list[Candidate], needed: Collection[str], count: int) -> set[str]:
    """The `needed`, and up to `count` more: each the least like those before it, and no near copy."""
    looks = np.array([candidate.look.ravel() for candidate in candidates])
    looks, kept = looks / 255, np.zeros(len(candidates), bool)
    distances = np.where([each.look.std(axis=(0, 1)).max() < _BLANK for each in candidates], -1, np.inf)
    queue = [number for number, candidate in enumerate(candidates) if candidate.stem in needed]
    limit = len(queue) + count
    while queue or (kept.sum() < limit and distances.max() >= 0):
        certain, number = bool(queue), queue.pop() if queue else int(distances.argmax())
        away = np.linalg.norm(looks - looks[number], axis=1)
        if certain or not any(
            _are_near_copies(candidates[number], candidates[rival]) for rival in _rivals(number, away, kept)
        ):
            kept[number], distances = True, np.minimum(distances, away)
        distances[number] = -1
    return {candidates[number].stem for number in np.flatnonzero(kept)}


def _rivals(number: int, away: np.ndarray, kept: np.ndarray) -> set[int]:
    """The kept frames that look most like this one, and those next to it in time."""
    others = np.flatnonzero(kept)
    place = int(np.searchsorted(others, number))
    return {*others[np.argsort(away[others])[:_RIVALS]], *others[max(0, place - 1) : place + 1]}


def _are_near_copies(first: Candidate, second: Candidate) -> bool:
    apart = 0 if first.time is None or second.time is None else abs(first.time - second.time)
    return likeness(first.detail, second.detail) >= (NEAR_COPY if apart < _NEW_SCENE else _SAME_PICTURE)
