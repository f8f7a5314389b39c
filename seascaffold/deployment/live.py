"""A live camera."""

import os
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread

import cv2
import numpy as np

from seascaffold.datasets.recordings.recording import Recording, Shot, numbered
from seascaffold.errors import InputError

PATIENCE = 15  # seconds without a frame

_Grabbed = tuple[float, np.ndarray] | None


def is_live(source: str) -> bool:
    return re.match(r"camera:\d+$|/dev/(video|v4l/)|(rtsps?|https?|udp)://", source) is not None


class LiveCamera(Recording):
    """`camera:0`, a device or a stream's URL. Shots have the Unix time at which they arrived.

    It gives the newest frame, and drops those that came meanwhile: on a boat, late is worse than fewer.
    """

    def __init__(self, source: str) -> None:
        self._device = int(source.removeprefix("camera:")) if source.startswith("camera:") else source
        self.name = re.sub(r"(?<=://).*@|\?.*", "", source)  # without a password or a token
        self.path, self.count = Path(self.name), 0

    def __iter__(self) -> Iterator[Shot]:
        # Their warnings would print the whole URL.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self._device)
        if not capture.isOpened():
            raise InputError(f"{self.name} cannot be opened. Check that it is connected, and not in use.")
        newest: SimpleQueue[_Grabbed] = SimpleQueue()
        stop = Event()
        grabber = Thread(target=_grab, args=(capture, newest, stop), daemon=True)
        grabber.start()
        try:
            number = 0
            while grabbed := _next(newest):
                yield Shot(numbered(number), grabbed[0], partial(cv2.cvtColor, grabbed[1], cv2.COLOR_BGR2RGB))
                number += 1
            raise InputError(f"{self.name} stopped after {number} frames. Check its cable or connection.")
        finally:
            stop.set()
            grabber.join(timeout=1)


def _grab(capture: cv2.VideoCapture, newest: SimpleQueue[_Grabbed], stop: Event) -> None:
    try:
        while not stop.is_set():
            arrived, image = capture.read()
            if not arrived:
                break
            _next(newest, patience=0)
            newest.put((time.time(), image))
    finally:
        newest.put(None)
        capture.release()


def _next(newest: SimpleQueue[_Grabbed], patience: float = PATIENCE) -> _Grabbed:
    try:
        return newest.get(timeout=patience)
    except Empty:
        return None
