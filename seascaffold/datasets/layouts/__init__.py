"""The folder layouts that a data set can have."""
