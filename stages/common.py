"""What every stage script shares."""

import sys
from collections.abc import Callable
from pathlib import Path

from seascaffold.errors import exit_on_input_error
from seascaffold.settings.params import read_params


def run(stage: Callable[..., None]) -> None:
    """Call `stage(params, *arguments)`. All of params.yaml is checked, so that a typo wastes no work."""
    with exit_on_input_error():
        stage(read_params(Path("params.yaml")), *sys.argv[1:])
