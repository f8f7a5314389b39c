"""A video file."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from seascaffold.datasets.picture_files import require_within_limit
from seascaffold.datasets.recordings.recording import Recording, Shot, numbered
from seascaffold.errors import InputError

_MP4_SUFFIXES = {".mp4", ".mov", ".m4v"}
VIDEO_SUFFIXES = _MP4_SUFFIXES | {".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".wmv"}
_SLACK = 0.5  # seconds by which a container may overstate its length, and a fiftieth of it besides


class Video(Recording):
    """Times are the frames' own time stamps, from 0, so a varying frame rate does no harm."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.suffix.lower() in _MP4_SUFFIXES and not _is_whole_mp4(path):
            raise self._damaged()
        capture = self._open()
        width, height, count, self._rate = map(
            capture.get,
            (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS),
        )
        require_within_limit(path, (int(width), int(height)))
        self.count = max(0, int(count))

    def __iter__(self) -> Iterator[Shot]:
        capture, number, time = self._open(), 0, -1.0
        while capture.grab():
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time = stamp if stamp > time else time + 1 / self._rate  # some last frames have no stamp
            yield Shot(numbered(number), time, partial(self._retrieve, capture, number))
            number += 1
        if number == 0 or self._ended_early(number, time):
            raise self._damaged()

    def _ended_early(self, frames: int, time: float) -> bool:
        # A trimmed MP4 counts frames that it hides, and was measured when it was opened.
        if self.path.suffix.lower() in _MP4_SUFFIXES or frames >= self.count:
            return False
        return time < 0.98 * (self.count - 1) / self._rate - _SLACK

    def _open(self) -> cv2.VideoCapture:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise self._damaged()
        return capture

    def _retrieve(self, capture: cv2.VideoCapture, number: int) -> np.ndarray:
        assert capture.get(cv2.CAP_PROP_POS_FRAMES) == number + 1, "the video has moved past this shot"
        decoded, image = capture.retrieve()
        if not decoded:
            raise self._damaged()
        return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)

    def _damaged(self) -> InputError:
        return InputError(
            f"{self.path} is not a readable video: it is cut short, damaged or of an unknown codec. "
            "Copy it again, or save what is left of it with `ffmpeg -i VIDEO NEW.mp4`."
        )


def _is_whole_mp4(path: Path) -> bool:
    """Whether the box that holds the frames ends within the file."""
    length, start = path.stat().st_size, 0
    with path.open("rb") as file:
        while len(head := file.read(16)) == 16:
            size = int.from_bytes(head[8:] if head[:4] == b"\0\0\0\1" else head[:4])
            start += size
            if size < 8 or start > length:
                return size < 8 or head[4:8] != b"mdat"
            file.seek(start)
    return True
