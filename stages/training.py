"""What the stages that train share."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

from seascaffold.errors import InputError
from seascaffold.training import ranks
from seascaffold.training.checkpoint import fingerprint
from seascaffold.training.history import History
from stages.common import write_table


@contextmanager
def resumable(start: nn.Module, inputs: Iterable[Path], settings: Iterable[object]) -> Iterator[Path]:
    """A checkpoint's path for these first weights, inputs, settings and code; removed when all is done.

    It is no output of the stage, since DVC deletes those before each run. It lies in the workspace itself,
    since DVC also discards the copy that a queued experiment runs in.
    """
    ours = [module for name, module in sys.modules.items() if name.startswith(("seascaffold.", "stages."))]
    code = sorted(Path(str(module.__file__)) for module in [*ours, sys.modules["__main__"]])
    checkpoint = (
        Path(os.environ.get("DVC_ROOT", "."), ".checkpoints")
        / f"{fingerprint(start, [*code, *inputs], settings)}.pt"
    )
    try:
        yield checkpoint
    except torch.OutOfMemoryError:
        raise InputError(
            "The GPU ran out of memory. Lower compute.crops_at_once, from the batch_size down."
        ) from None
    if ranks.is_writer():
        checkpoint.unlink(missing_ok=True)


def write_losses(name: str, history: History) -> None:
    rows = [{"epoch": epoch, **means} for epoch, means in enumerate(history, 1)]
    write_table(Path(f"metrics/losses/{name}.csv"), rows)
