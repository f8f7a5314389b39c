"""Changing a data set wholly or not at all."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from seascaffold.datasets.layouts.voyages import JOURNAL
from seascaffold.errors import InputError

REPLACED = "replaced"


class Transaction:
    """New files wait in a hidden folder. At the end they move into place; the old ones are kept."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._journal = folder, folder / JOURNAL
        self.scratch, self._new = self._journal.with_name("scratch"), self._journal.with_name("new")
        self.backup: Path | None = None

    def path(self, name: Path) -> Path:
        """Where to write the file that is to be `name` in the data set."""
        (self._new / name).parent.mkdir(parents=True, exist_ok=True)
        return self._new / name

    def write(self, name: Path, text: str) -> None:
        self.path(name).write_text(text, encoding="utf-8")

    def commit(self) -> None:
        numbers = (Path(REPLACED, f"{number:03}") for number in count(1))
        backup = next(name for name in numbers if not (self.folder / name).exists())
        arrivals = list(self._arrivals(Path()))
        displaced = [name for name in arrivals if (self.folder / name).exists()]
        for name in displaced:
            shutil.copyfile(self.folder / name, self.path(backup / name))
        names = list(self._arrivals(Path()))
        draft = self._journal.with_suffix(".part")
        draft.write_text(json.dumps(names, default=str))
        draft.replace(self._journal)
        for number, name in enumerate(names):
            if (self.folder / name).exists():
                (self.folder / name).replace(self._journal.with_name(f"old-{number}"))
            (self._new / name).replace(self.folder / name)
        self._journal.unlink()
        self.backup = self.folder / backup if displaced else None

    def undo(self) -> None:
        """Take back the moves of a commit that did not finish, and clear away what was waiting."""
        if self._journal.exists():
            for number, name in enumerate(json.loads(self._journal.read_text())):
                if not (self._new / name).exists():
                    (self.folder / name).replace(self._new / name)
                if (old := self._journal.with_name(f"old-{number}")).exists():
                    old.replace(self.folder / name)
            self._journal.unlink()
        for entry in self._journal.parent.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry)
            elif entry.name.startswith("old-"):
                entry.unlink()

    def _arrivals(self, inside: Path) -> Iterator[Path]:
        """A new folder moves as one. A file that is there already, and the same, stays."""
        for entry in sorted((self._new / inside).glob("*")):
            name = inside / entry.name
            if not (there := self.folder / name).exists():
                yield name
            elif entry.is_dir():
                yield from self._arrivals(name)
            elif entry.read_bytes() != there.read_bytes():
                yield name


@contextmanager
def changing(folder: Path) -> Iterator[Transaction]:
    existed, work = folder.exists(), (folder / JOURNAL).parent
    work.mkdir(parents=True, exist_ok=True)
    change, lock = Transaction(folder), FileLock(work / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another import into {folder} is running. Wait for it.") from None
    try:
        change.undo()
        yield change
        change.commit()
    finally:
        change.undo()
        lock.release()
        shutil.rmtree(work, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                folder.rmdir()
