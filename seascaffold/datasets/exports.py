"""What the files for annotation tools have in common."""

from pathlib import Path

from seascaffold.datasets.layouts.pictures import composed


def exported_name(name: str, image: Path) -> str:
    """The image's path from the folder with which the frame's name starts: VOYAGE/frames/NAME.jpg."""
    folders = name.split("/")[:-1]
    in_voyage = bool(folders) and composed(image.parent.name) != folders[-1]
    return "/".join(image.parts[-1 - len(folders) - in_voyage :])


def write_export(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content + b"\n")
