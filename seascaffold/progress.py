"""Progress bars that stay short in a log."""

import sys
from collections.abc import Iterable

from tqdm import tqdm


def progress[Item](
    items: Iterable[Item], title: str, total: int | None = None, *, done: int = 0, unit: str = "frame"
) -> tqdm[Item]:
    seconds = 0.2 if sys.stderr.isatty() else 30
    return tqdm(items, title, total, initial=done, unit=unit, mininterval=seconds, maxinterval=60)
