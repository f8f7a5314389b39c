"""YAML in which no key appears twice. PyYAML would let the second win in silence."""

from typing import IO, Any

import yaml


class _UniqueKeyLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is set twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def load_yaml(source: str | IO[bytes]) -> Any:
    """Raises `yaml.YAMLError`, whose message has the line."""
    return yaml.load(source, _UniqueKeyLoader)
