"""The labels in a zip file."""

import zipfile
import zlib
from pathlib import Path

from seascaffold.errors import InputError

MAX_UNPACKED_BYTES = 2**30
MAX_UNPACKED_FILES = 200_000
_LABEL_SUFFIXES = {".xml", ".json", ".txt", ".yaml", ".yml", ".names", ".labels"}


def unpack_labels(archive: Path, folder: Path) -> Path:
    """Its images are copies of frames that are imported already."""
    try:
        with zipfile.ZipFile(archive) as opened:
            wanted = [
                each for each in opened.infolist() if Path(each.filename).suffix.lower() in _LABEL_SUFFIXES
            ]
            if (
                len(wanted) > MAX_UNPACKED_FILES
                or sum(each.file_size for each in wanted) > MAX_UNPACKED_BYTES
            ):
                raise InputError(
                    f"{archive} holds over 1 GiB or 200,000 files of labels. Export fewer frames."
                )
            folder.mkdir(parents=True)
            opened.extractall(folder, wanted)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{archive} is not a readable zip file ({error}). Download it again.") from None
    return folder
