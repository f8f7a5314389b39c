"""Adding a later version's settings to params.yaml as text, so that the user's own lines stay as they are."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import yaml
from pydantic import BaseModel

from seascaffold.workspace.presets import overlay

Key = tuple[str, ...]


def missing_settings(model: type[BaseModel], own: object, defaults: dict, parent: Key = ()) -> Iterator[Key]:
    """Only sections are searched. The entries of a table, such as `rounds`, are the user's choice."""
    if not isinstance(own, dict):
        return
    for name, default in defaults.items():
        kind = model.model_fields[name].annotation
        if name not in own:
            yield (*parent, name)
        elif isinstance(kind, type) and issubclass(kind, BaseModel):
            yield from missing_settings(kind, own[name], default, (*parent, name))


def add_setting(params: str, defaults: str, key: Key) -> str:
    """With its comments, after the setting that precedes it in `defaults`."""
    *parents, name = key
    section, default_section = _section(params, parents), _section(defaults, parents)
    if section is None or section.flow_style:  # an alias or one line, with no room for comments
        value = yaml.safe_load(defaults)
        for part in key:
            value = value[part]
        for part in reversed(key):
            value = {part: value}
        return overlay(params.encode(), value).decode()

    assert default_section
    own, theirs = _marks(section), _marks(default_section)
    lines, default_lines = params.splitlines(), defaults.splitlines()
    earlier = [own[other] for other in takewhile(lambda other: other != name, theirs) if other in own]
    first = next(iter(own.values()))
    place = _end(lines, earlier[-1]) if earlier else _start(lines, first)
    added = default_lines[_start(default_lines, theirs[name]) : _end(default_lines, theirs[name])]
    lines[place:place] = [line and " " * first.column + line[theirs[name].column :] for line in added]
    newline = "\r\n" if "\r\n" in params else "\n"
    return newline.join(lines) + newline


def _section(text: str, path: list[str]) -> yaml.MappingNode | None:
    """None where the section only refers to another."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    for part in path:
        key, node = next(((key, value) for key, value in node.value if key.value == part), (None, None))
        if key is None or node.start_mark.index < key.start_mark.index:
            return None
    return node


def _marks(section: yaml.MappingNode) -> dict[str, yaml.Mark]:
    return {key.value: key.start_mark for key, _ in section.value}


def _start(lines: list[str], key: yaml.Mark) -> int:
    """Of a setting's lines, with the comments and the gap above it."""
    start = key.line
    while start and lines[start - 1].lstrip()[:1] in ("", "#"):
        start -= 1
    return start


def _end(lines: list[str], key: yaml.Mark) -> int:
    """Of a setting's lines: those indented further, and a list's items."""
    end = key.line + 1
    for number, line in enumerate(lines[end:], end):
        text = line.lstrip()
        if text[:1] in ("", "#"):
            continue
        if len(line) - len(text) <= key.column and not text.startswith(("- ", "]", "}")):
            break
        end = number + 1
    return end
