"""Writing real bags and videos."""

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

START = 1_750_507_200  # 2025-06-21 12:00 UTC


def write_video(path, images, rate):
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, rate, images[0].shape[1::-1])
    for image in images:
        writer.write(image[..., ::-1])
    writer.release()
    return path


class BagWriter:
    """`kind` is ros1, sqlite3 or mcap."""

    def __init__(self, kind):
        self.kind, self.messages = kind, []
        self.store = get_typestore(Stores.ROS1_NOETIC if kind == "ros1" else Stores.ROS2_HUMBLE)

    def make(self, name, *values, **fields):
        return self.store.types[name.replace("/", "/msg/")](*values, **fields)

    def add(self, topic, name, time, *values, recorded=None):
        stamp = self.make("builtin_interfaces/Time", *divmod(_nanoseconds(time), 10**9))
        header = self.make("std_msgs/Header", *([0] if self.kind == "ros1" else []), stamp, "")
        self.messages.append((recorded or time + 0.03, topic, self.make(name, header, *values)))

    def image(self, time, pixels, encoding="rgb8", topic="/camera/image_raw", padding=0, **more):
        rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)))
        fields = *pixels.shape[:2], encoding, 0, rows.shape[1], rows.ravel()
        self.add(topic, "sensor_msgs/Image", time, *fields, **more)

    def jpeg(self, time, image, topic="/camera/image_raw/compressed"):
        data = cv2.imencode(".jpg", image[..., ::-1])[1].ravel()
        self.add(topic, "sensor_msgs/CompressedImage", time, "rgb8; jpeg compressed bgr8", data)

    def imu(self, time, quaternion, force, topic="/imu/data", **more):
        turning, felt = (self.make("geometry_msgs/Vector3", *values) for values in ((0, 0, 0), force))
        unknown, orientation = np.zeros(9), self.make("geometry_msgs/Quaternion", *quaternion)
        self.add(
            topic, "sensor_msgs/Imu", time, orientation, unknown, turning, unknown, felt, unknown, **more
        )

    def info(self, time, camera, topic="/camera/camera_info"):
        whole = self.make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        projection = np.column_stack([camera.matrix * (0.9, 0.9, 1), np.zeros(3)]).ravel()
        lens = "plumb_bob", camera.distortion, camera.matrix.ravel(), np.eye(3).ravel(), projection
        self.add(topic, "sensor_msgs/CameraInfo", time, *camera.size[::-1], *lens, 0, 0, whole)

    def save(self, path):
        if self.kind == "ros1":
            path = path.with_suffix(".bag")
            writer, serialize = rosbag1.Writer(path), self.store.serialize_ros1
        else:
            writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[self.kind.upper()])
            serialize = self.store.serialize_cdr
        with writer:
            kinds = {topic: message.__msgtype__ for _, topic, message in self.messages}
            links = {
                topic: writer.add_connection(topic, kinds[topic], typestore=self.store) for topic in kinds
            }
            for recorded, topic, message in sorted(self.messages, key=lambda each: each[0]):
                writer.write(links[topic], _nanoseconds(recorded), serialize(message, kinds[topic]))
        return path


def _nanoseconds(seconds):
    return round(seconds * 1e6) * 1000
