"""Encoders, decoders and saved models."""
