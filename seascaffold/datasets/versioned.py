"""JSON files that one stage writes and others read."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from seascaffold.errors import InputError

FORMAT = 1


def write_json(path: Path, payload: Mapping[str, Any]) -> None:
    """Arrays become lists one at a time, since a list takes many times their memory."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(
        {"format": FORMAT, **payload},
        separators=(",", ":"),
        allow_nan=False,
        default=lambda array: array.tolist(),
    )
    path.write_bytes(f"{text}\n".encode())


def read_json(path: Path, **converters: Callable[[list[Any]], Any]) -> dict[str, Any]:
    """The lists under the keys of `converters` are converted as they are read, for the same reason."""

    def converted(entry: dict[str, Any]) -> dict[str, Any]:
        keys = [key for key in converters if isinstance(entry.get(key), list)]
        return entry | {key: converters[key](entry[key]) for key in keys}

    try:
        payload = json.loads(path.read_bytes(), object_hook=converted if converters else None)
    except OSError, ValueError:
        raise InputError(f"{path} is missing or damaged. Run `dvc repro` or `dvc pull` first.") from None
    if not isinstance(payload, dict) or payload.pop("format", None) != FORMAT:
        raise InputError(f"{path} is from another version of seascaffold. Run `dvc repro`.")
    return payload
