"""Text, JSON, YAML and XML files that people write, checked against a schema."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any
from xml.etree import ElementTree

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from seascaffold.errors import InputError
from seascaffold.settings.base import Number
from seascaffold.strict_yaml import load_yaml

MAX_TEXT_BYTES = 2**30
MAX_XML_BYTES = 2**28
MAX_YAML_BYTES = 2**16
MAX_YAML_ALIASES = 20  # nested ones multiply


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid")


Finite = Annotated[Number, Field(allow_inf_nan=False)]


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES, otherwise: str | None = None) -> str:
    """UTF-8, or the UTF-16 that Excel and PowerShell save, or `otherwise` that encoding."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes:,} bytes. Split or shorten it.")
        with path.open("rb") as file:
            wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        return path.read_text("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its path.") from None
    except UnicodeDecodeError:
        if otherwise:
            return path.read_text(otherwise, "replace")
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def parse_json[Parsed](path: Path, schema: type[Parsed]) -> Parsed:
    return validated(path, load_json(path), schema)


def load_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path), object_pairs_hook=_unique_keys)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Correct it.") from None


def parse_yaml[Parsed](path: Path, schema: type[Parsed]) -> Parsed:
    content = load_document(path, read_text(path, MAX_YAML_BYTES))
    return validated(path, {} if content is None else content, schema)


def load_document(path: Path, yaml_text: str) -> Any:
    if len(re.findall(r"[\s\[{,:]\*[\w-]", yaml_text)) > MAX_YAML_ALIASES:
        raise InputError(f"{path} has over {MAX_YAML_ALIASES} YAML aliases. Write their values out.")
    try:
        return load_yaml(yaml_text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML. Correct it: {error}") from None


def read_xml(path: Path, max_bytes: int = MAX_XML_BYTES) -> ElementTree.Element:
    text = read_text(path, max_bytes)
    if "<!ENTITY" in text:
        raise InputError(f"{path} declares XML entities, which can expand without end. Remove its DOCTYPE.")
    try:
        return ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not valid XML: {error}. Export it again.") from None


def _unique_keys(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """The JSON parser would silently keep the last of two entries."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0]!r} appears twice")
    return mapping


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
_PLAIN_WORDS = {
    "extra_forbidden": "unknown key",
    "missing": "missing",
    "model_type": "must hold keys and values",
    "dict_type": "must hold keys and values",
}


def validated[Parsed](path: Path | str, content: object, schema: type[Parsed]) -> Parsed:
    try:
        return _adapter(schema).validate_python(content)
    except ValidationError as error:
        problems = [
            f"  {' > '.join(map(str, problem['loc'])) or 'the file'}: "
            + _PLAIN_WORDS.get(problem["type"], problem["msg"].removeprefix("Value error, "))
            for problem in error.errors(include_input=False)[:5]
        ]
        raise InputError("\n".join([f"{path} needs correcting (see docs/data.md):", *problems])) from None
