"""What every stage script shares."""

import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from seascaffold.errors import exit_on_input_error
from seascaffold.settings.params import read_params


def run(stage: Callable[..., None]) -> None:
    """Call `stage(params, *arguments)`. All of params.yaml is checked, so that a typo wastes no work."""
    with exit_on_input_error():
        stage(read_params(Path("params.yaml")), *sys.argv[1:])


def write_metrics(name: str, metrics: Mapping[str, object]) -> None:
    Path("metrics").mkdir(exist_ok=True)
    Path(f"metrics/{name}.json").write_text(json.dumps(metrics, indent=2) + "\n")
