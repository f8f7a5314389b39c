"""The state that lets an interrupted training go on."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock


def fingerprint(start: torch.nn.Module, files: Iterable[Path], settings: Iterable[object]) -> str:
    """A name for a checkpoint, so that a training with other inputs never finds it."""
    digest = hashlib.sha256(repr(list(settings)).encode())
    for tensor in start.state_dict().values():
        digest.update(tensor.cpu().numpy().tobytes())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def save_checkpoint(path: Path, state: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".unfinished")
    # Two experiments at once may be training the same thing.
    with FileLock(path.with_name("lock")):
        with unfinished.open("wb") as file:
            torch.save(state, file)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)


def load_checkpoint(path: Path) -> dict[str, Any]:
    return torch.load(path, map_location="cpu", weights_only=True)
