"""JSON files that one stage writes and others read."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from seascaffold.errors import InputError

FORMAT = 1


def write_json(path: Path, payload: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"format": FORMAT, **payload}, separators=(",", ":"), allow_nan=False)
    path.write_bytes(f"{text}\n".encode())


def read_json(path: Path) -> dict[str, Any]:
    try:
        payload = json.loads(path.read_bytes())
    except OSError, ValueError:
        raise InputError(f"{path} is missing or damaged. Run `dvc repro` or `dvc pull` first.") from None
    if not isinstance(payload, dict) or payload.pop("format", None) != FORMAT:
        raise InputError(f"{path} is from another version of seascaffold. Run `dvc repro`.")
    return payload
