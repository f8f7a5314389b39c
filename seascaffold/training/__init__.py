"""The one training loop: devices, precision and checkpoints."""
