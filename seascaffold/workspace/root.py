"""Where the commands that work on a workspace find it."""

from pathlib import Path

from seascaffold.errors import InputError


def workspace_at(folder: Path = Path()) -> Path:
    if not (folder / "params.yaml").is_file():
        raise InputError(
            f"{folder.resolve()} has no params.yaml. "
            "Go to the top folder of a workspace, or make one with `seascaffold init`."
        )
    return folder
