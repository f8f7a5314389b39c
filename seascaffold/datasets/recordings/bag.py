"""A ROS 1 or ROS 2 bag, read without ROS."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from seascaffold.datasets.calibration import Calibration
from seascaffold.datasets.motion.samples import SAME_CLOCK, Motion
from seascaffold.datasets.recordings.messages import calibration_of, image_of, original_of, stamp_of
from seascaffold.datasets.recordings.recording import Recording, Shot, numbered
from seascaffold.errors import InputError

_RAW, _COMPRESSED, _IMU, _INFO = (
    f"sensor_msgs/msg/{name}" for name in ("Image", "CompressedImage", "Imu", "CameraInfo")
)


class Bag(Recording):
    """Times are the headers' stamps if camera and IMU share that clock, and else the times of recording."""

    def __init__(self, path: Path, image_topic: str | None, imu_topic: str | None) -> None:
        self.path, self._imu_topic = path, imu_topic
        with self._reader() as reader:
            self._kinds = {name: topic.msgtype for name, topic in reader.topics.items() if topic.msgcount}
            cameras = [name for name in self._topics(_RAW, _COMPRESSED) if "depth" not in name.lower()]
            self.topic = self._choose(image_topic, cameras, "--image-topic", _RAW, _COMPRESSED)
            self.count = reader.topics[self.topic].msgcount
            imus = [name for name in self._topics(_IMU) if name == imu_topic] or self._topics(_IMU)
            firsts = [next(self._messages(reader, topic)) for topic in (self.topic, *imus)]
        lags = [recorded - stamp_of(message) for recorded, message in firsts]
        self._stamped = np.ptp(lags) < SAME_CLOCK and stamp_of(firsts[0][1]) > 0

    def __iter__(self) -> Iterator[Shot]:
        compressed = self._kinds[self.topic] == _COMPRESSED
        for number, (time, message) in enumerate(self._timed(self.topic)):
            decode = partial(image_of, message, f"{self.path}, image {number} of {self.topic}")
            yield Shot(numbered(number), time, decode, original_of(message) if compressed else None)

    def motion(self) -> Motion | None:
        imus = self._topics(_IMU)
        if not imus and self._imu_topic is None:
            return None
        # A filter publishes NAME beside the sensor's NAME_raw.
        filtered = [name for name in imus if name.removesuffix("_raw") not in set(imus) - {name}]
        topic = self._choose(self._imu_topic, filtered, "--imu-topic", _IMU)
        samples = np.array([(time, *_readings(message)) for time, message in self._timed(topic)])
        times, quaternions, gyroscope, accelerometer = np.split(samples, [1, 5, 8], axis=1)
        return Motion(
            f"{self.path}, {topic}", times[:, 0], quaternions, None, gyroscope, accelerometer, from_ros=True
        )

    def calibration(self) -> Calibration | None:
        """From the camera info that lies beside the images."""
        beside = [
            name for name in self._topics(_INFO) if self.topic.startswith(name.rpartition("/")[0] + "/")
        ]
        if not beside:
            return None
        topic = max(beside, key=len)
        _, message = next(self._timed(topic))
        return calibration_of(message, f"{self.path}, {topic}", rectified="image_rect" in self.topic)

    def _topics(self, *kinds: str) -> list[str]:
        return [name for name, kind in self._kinds.items() if kind in kinds]

    def _choose(self, wanted: str | None, likely: list[str], option: str, *kinds: str) -> str:
        topics = self._topics(*kinds)
        chosen = [name for name in topics if name.strip("/") == wanted.strip("/")] if wanted else likely
        if len(chosen) == 1:
            return chosen[0]
        if not topics:
            raise InputError(
                f"{self.path} has no message of the type {' or '.join(kinds)}. Give another bag."
            )
        raise InputError(f"{self.path}: choose one of {', '.join(topics)} with {option}.")

    def _timed(self, topic: str) -> Iterator[tuple[float, Any]]:
        with self._reader() as reader:
            for recorded, message in self._messages(reader, topic):
                yield stamp_of(message) if self._stamped else recorded, message

    @staticmethod
    def _messages(reader: AnyReader, topic: str) -> Iterator[tuple[float, Any]]:
        for connection, nanoseconds, data in reader.messages(reader.topics[topic].connections):
            yield nanoseconds / 10**9, reader.deserialize(data, connection.msgtype)

    @contextmanager
    def _reader(self) -> Iterator[AnyReader]:
        try:
            # Bags from before ROS 2 Iron hold no definitions of their messages.
            with AnyReader([self.path], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
                yield reader
        except InputError:
            raise
        except Exception as error:  # each storage and compression library raises its own kinds
            raise InputError(
                f"{self.path} is not a readable bag: it is cut short or damaged ({error}). Copy it again, "
                "or repair it with `rosbag reindex`, `ros2 bag reindex` or `mcap recover`."
            ) from None


def _readings(message: Any) -> tuple[float, ...]:
    """A covariance that starts with -1 marks a reading that the sensor lacks."""
    q, w, a = message.orientation, message.angular_velocity, message.linear_acceleration
    quaternion = (0, 0, 0, 0) if message.orientation_covariance[0] == -1 else (q.x, q.y, q.z, q.w)
    return *quaternion, w.x, w.y, w.z, a.x, a.y, a.z
