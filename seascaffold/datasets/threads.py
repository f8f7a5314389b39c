"""Decoding on several cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

_THREADS = min(8, os.cpu_count() or 1)


def in_threads[Result](jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """Results in order. It runs only a few jobs ahead, which bounds the memory."""
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from pool.map(lambda job: job(), jobs, buffersize=2 * _THREADS)
