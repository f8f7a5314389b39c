"""The files that a workspace copies from the installed version."""

from importlib.metadata import requires
from pathlib import Path

import seascaffold

_LIBRARY = Path(seascaffold.__file__).parent
# A wheel carries the pipeline inside the package; a checkout has it beside the package.
PIPELINE = _LIBRARY / "template" if (_LIBRARY / "template").is_dir() else _LIBRARY.parent


def template_files() -> dict[Path, bytes]:
    """Contents by path in the workspace."""
    patterns = ["dvc.yaml", "params.yaml", "presets/*.yaml", "stages/*.*", "models/pretrained/*/README.md"]
    sources = {path.relative_to(PIPELINE): path for pattern in patterns for path in PIPELINE.glob(pattern)}
    for path in _LIBRARY.rglob("*.py"):
        if not path.is_relative_to(_LIBRARY / "template"):
            sources[path.relative_to(_LIBRARY.parent)] = path
    files = {target: source.read_bytes() for target, source in sorted(sources.items())}
    return files | {Path("requirements.txt"): _requirements().encode()}


def _requirements() -> str:
    """What the stages need on a second machine: the base install and the train extra."""
    listed = (line.partition(";") for line in requires("seascaffold") or [])
    return "".join(f"{package}\n" for package, _, marker in listed if not marker or "train" in marker)
