"""Telling which kind of recording a path is."""

from pathlib import Path

from seascaffold.datasets.layouts.pictures import SUFFIXES
from seascaffold.datasets.recordings.recording import Recording
from seascaffold.datasets.recordings.stills import Stills
from seascaffold.datasets.recordings.video import VIDEO_SUFFIXES, Video
from seascaffold.errors import InputError

BAG_SUFFIXES = {".bag", ".mcap", ".db3"}


def open_recording(path: Path, *, image_topic: str | None = None, imu_topic: str | None = None) -> Recording:
    """An image, a folder of images, a video, or a ROS 1 or ROS 2 bag. A bag's only topic needs no name."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Correct the path.")
    if is_bag(path):
        from seascaffold.datasets.recordings.bag import Bag

        return Bag(path, image_topic, imu_topic)
    if path.is_dir() or path.suffix.lower() in SUFFIXES:
        return Stills(path)
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return Video(path)
    raise InputError(f"{path} is not an image, a folder of images, a video or a ROS bag. Give one of those.")


def is_bag(path: Path) -> bool:
    if path.is_dir():
        parts = (part for part in path.iterdir() if BAG_SUFFIXES.intersection(part.suffixes))
        return (path / "metadata.yaml").is_file() and any(parts)
    return path.suffix.lower() in BAG_SUFFIXES
