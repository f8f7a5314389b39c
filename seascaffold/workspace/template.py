"""The files that a workspace copies from the installed version, and its record of them."""

import json
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import requires
from pathlib import Path

import seascaffold
from seascaffold.errors import InputError

_LIBRARY = Path(seascaffold.__file__).parent
# A wheel carries the pipeline inside the package; a checkout has it beside the package.
PIPELINE = _LIBRARY / "template" if (_LIBRARY / "template").is_dir() else _LIBRARY.parent
PARAMS, RECORD = Path("params.yaml"), Path(".seascaffold.json")
IGNORED = {
    ".gitignore": ["__pycache__/", "/.checkpoints/", "/.venv/", "/dvc_plots/", "/*.onnx"],
    ".dvcignore": ["__pycache__"],
}
_PATTERNS = [
    ".github/workflows/metrics.yml",
    ".python-version",
    "dvc.yaml",
    "params.yaml",
    "presets/*.yaml",
    "stages/*.*",
    "models/pretrained/*/README.md",
]


def template_files() -> dict[Path, bytes]:
    """Contents by path in the workspace."""
    sources = {path.relative_to(PIPELINE): path for pattern in _PATTERNS for path in PIPELINE.glob(pattern)}
    for path in _LIBRARY.rglob("[!.]*.*"):
        if path.is_file() and path.suffix != ".pyc" and not path.is_relative_to(_LIBRARY / "template"):
            sources[path.relative_to(_LIBRARY.parent)] = path
    files = {target: source.read_bytes() for target, source in sorted(sources.items())}
    return files | {Path("requirements.txt"): _requirements().encode()}


def extend_ignore_files(root: Path) -> None:
    for name, wanted in IGNORED.items():
        with (root / name).open("a+b") as file:
            file.seek(0)
            present = file.read()
            missing = "".join(f"{line}\n" for line in wanted if line.encode() not in present.splitlines())
            unended = missing and present and not present.endswith(b"\n")
            file.write((f"\n{missing}" if unended else missing).encode())


def digest(content: bytes) -> str:
    """Git changes line ends on Windows, and that is no edit."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def record_of(files: Mapping[Path, bytes]) -> bytes:
    """What was copied, so that an upgrade can tell the user's edits from an earlier version's code."""
    digests = {path.as_posix(): digest(content) for path, content in files.items() if path != PARAMS}
    return (json.dumps({"format": 1, "files": digests}, indent=2) + "\n").encode()


def read_record(root: Path) -> dict[Path, str]:
    try:
        record = json.loads((root / RECORD).read_bytes())
        if record["format"] == 1:
            return {Path(path): value for path, value in record["files"].items() if _is_inside(Path(path))}
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        pass
    raise InputError(f"{RECORD} is missing or unreadable. Restore it from git.")


def _is_inside(path: Path) -> bool:
    return not path.anchor and ".." not in path.parts


def _requirements() -> str:
    """What the stages need on a second machine: the base install and the train extra."""
    listed = (line.partition(";") for line in requires("seascaffold") or [])
    return "".join(f"{package}\n" for package, _, marker in listed if not marker or "train" in marker)
