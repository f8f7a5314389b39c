"""The camera, its attitude and the horizon."""
