"""The error that users see without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file or setting cannot be used. The message names it, and the remedy."""


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise SystemExit(f"error: {error}") from None
