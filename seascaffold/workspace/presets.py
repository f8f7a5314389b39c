"""Writing values into params.yaml, keeping its comments."""

from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Any

import yaml
from ruamel.yaml import YAML

from seascaffold.errors import InputError
from seascaffold.settings.params import read_params


def read_preset(folder: Path, name: str) -> dict[str, Any]:
    """Its settings, over those of the preset that it `extends`."""
    own = _read_file(folder, name)
    values = _read_file(folder, str(own.pop("extends"))) if "extends" in own else {}
    if "extends" in values:
        raise InputError(f"The preset {name} extends one that extends another. Copy that one's settings in.")
    _merge(values, own)
    return values


def _read_file(folder: Path, name: str) -> dict[str, Any]:
    presets = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    if name not in presets:
        raise InputError(f"There is no preset {name!r} in {folder}. Choose from: {', '.join(presets)}.")
    try:
        return dict(yaml.safe_load(presets[name].read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{presets[name]} must hold settings, laid out as in params.yaml: {error}") from None


def overlay(params: bytes, values: Mapping[str, Any]) -> bytes:
    editor, edited = YAML(), StringIO()
    editor.width = 1000
    document = editor.load(params)
    _merge(document, values)
    editor.dump(document, edited)
    return edited.getvalue().encode()


def apply_preset(root: Path, name: str) -> None:
    path, draft = root / "params.yaml", root / f"params.{name}.draft"
    values = read_preset(root / "presets", name)
    read_params(path)
    try:
        draft.write_bytes(overlay(path.read_bytes(), values))
        read_params(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _merge(document: Any, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if value and isinstance(value, Mapping) and isinstance(document.get(key), Mapping):
            _merge(document[key], value)
        elif isinstance(value, list) and isinstance(document.get(key), list):
            document[key][:] = value  # in place, so that it keeps its brackets
        else:
            document[key] = value
