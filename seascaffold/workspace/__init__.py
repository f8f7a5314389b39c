"""The only part of the library that knows of DVC and of a workspace's paths."""
