"""Auditing a data set before any training."""
