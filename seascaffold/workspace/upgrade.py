"""`seascaffold upgrade`: the installed version's code, in a workspace that an earlier one made."""

import subprocess
from pathlib import Path
from typing import NamedTuple

import yaml

from seascaffold.errors import InputError
from seascaffold.settings.params import Params, read_params
from seascaffold.strict_yaml import load_yaml
from seascaffold.workspace.new_settings import add_setting, missing_settings
from seascaffold.workspace.template import (
    PARAMS,
    PIPELINE,
    RECORD,
    digest,
    extend_ignore_files,
    read_record,
    record_of,
    template_files,
)

DRAFT = ".seascaffold.draft"


class Upgrade(NamedTuple):
    files: dict[Path, bytes | None]  # None removes the file
    settings: list[str]


def upgrade_workspace(root: Path, overwrite: bool) -> Upgrade:
    """Every check comes before the first write. The record goes last, so a second run ends a broken one."""
    if root.resolve() == PIPELINE.resolve():
        raise InputError(
            "This is the workspace's own code. Run the `seascaffold` command that pip installed."
        )
    copied, template = read_record(root), template_files()
    files, edited = _changed_files(root, copied, template)
    if edited:
        _check_edits(root, edited, overwrite)
    try:
        params, settings = _with_new_settings(root, template[PARAMS].decode())
        for path, content in (files | ({PARAMS: params} if settings else {})).items():
            _replace(root, path, content)
        extend_ignore_files(root)
        _replace(root, RECORD, record_of(template))
    finally:
        (root / DRAFT).unlink(missing_ok=True)
    return Upgrade(files, settings)


def _changed_files(
    root: Path, copied: dict[Path, str], template: dict[Path, bytes]
) -> tuple[dict[Path, bytes | None], list[Path]]:
    """What this version changes, and which of those the user changed too. A deleted file stays deleted."""
    files, edited = {}, []
    for path in sorted({*copied, *template} - {PARAMS}):
        old, new = copied.get(path), digest(template[path]) if path in template else None
        own = digest((root / path).read_bytes()) if (root / path).exists() else None
        if new in (old, own) or (old and not own):
            continue
        files[path] = template.get(path)
        if own != old:
            edited.append(path)
    return files, edited


def _check_edits(root: Path, edited: list[Path], overwrite: bool) -> None:
    status = ["git", "status", "--porcelain", "--ignored", "--untracked-files", "--", *map(str, edited)]
    unsaved = subprocess.run(status, cwd=root, capture_output=True)
    if not overwrite or unsaved.returncode or unsaved.stdout:
        raise InputError(
            "You edited these files, and this version changes them too:\n"
            + "".join(f"  {path}\n" for path in edited)
            + "Nothing was changed. Commit them, run `seascaffold upgrade --overwrite`,"
            " and take your edits back from `git diff`."
        )


def _with_new_settings(root: Path, defaults: str) -> tuple[bytes, list[str]]:
    try:
        params = (root / PARAMS).read_bytes().decode()
        missing = list(missing_settings(Params, load_yaml(params), load_yaml(defaults)))
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"cannot read {PARAMS}: {error}") from None
    for key in missing:
        params = add_setting(params, defaults, key)
    (root / DRAFT).write_bytes(params.encode())
    try:
        read_params(root / DRAFT)
    except InputError as error:
        problems = str(error).replace(DRAFT, str(PARAMS))
        raise InputError(f"Nothing was changed. For this version, {problems}") from None
    return params.encode(), [".".join(key) for key in missing]


def _replace(root: Path, path: Path, content: bytes | None) -> None:
    """In one step, so that no file is ever half written."""
    if content is None:
        (root / path).unlink()
        return
    (root / DRAFT).write_bytes(content)
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / DRAFT).replace(root / path)
