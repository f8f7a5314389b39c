"""Scores: the MODS protocol and IoU."""
