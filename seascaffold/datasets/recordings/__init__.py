"""Frames from images, videos and ROS bags. Nothing here needs the train extra."""
