"""Frames and annotations, their readers, and the demo renderer."""
