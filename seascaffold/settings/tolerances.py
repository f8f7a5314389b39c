"""How much worse `seascaffold compare` lets a metric get. No stage reads these."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from seascaffold.settings.base import NonNegative


def flatten(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"mods": {"f1": 1}} becomes {"mods.f1": 1}."""
    flat: dict[str, Any] = {}
    for key, value in nested.items():
        name = f"{prefix}{key}"
        flat |= flatten(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def _by_metric(value: object) -> object:
    return flatten(value) if isinstance(value, Mapping) else value


Tolerances = Annotated[dict[str, NonNegative], BeforeValidator(_by_metric)]
