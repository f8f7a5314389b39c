"""Decoding on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

_THREADS = min(8, os.cpu_count() or 1)


def in_threads[Result](jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """Results in order. Unlike `Executor.map`, it runs only a few jobs ahead, which bounds the memory."""
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[Result]] = deque()
        for job in jobs:
            pending.append(pool.submit(job))
            if len(pending) > 2 * _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
