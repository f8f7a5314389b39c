"""Output folders that hold the user's images."""

from pathlib import Path

_IGNORE_ALL = "# Written by `seascaffold {command}`, and kept out of git.\n*\n"


def make_ignored_folder(folder: Path, command: str) -> None:
    """Or `git add -A` in the workspace would commit the images."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text(_IGNORE_ALL.format(command=command))


def is_written_by(folder: Path, command: str) -> bool:
    marker = folder / ".gitignore"
    return marker.is_file() and marker.read_text(errors="replace") == _IGNORE_ALL.format(command=command)


def is_free(folder: Path) -> bool:
    """New, or empty."""
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
