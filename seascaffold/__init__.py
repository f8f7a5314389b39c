"""Obstacle perception for autonomous boats, trained from cheap labels."""
