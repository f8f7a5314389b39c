"""What each stage really uses, read from its source."""

import ast
from functools import cache
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]

# It only accepts or refuses params.yaml. Were it a dependency, every new setting would retrain every model.
VALIDATOR = "seascaffold/settings/params.py"


def declared_stages():
    stages = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
    return {name: stage.get("do", stage) for name, stage in stages.items()}


def script_of(stage):
    return stage["cmd"].split()[2].replace(".", "/") + ".py"


@cache
def syntax(file):
    return ast.parse((ROOT / file).read_text())


def has_code(file):
    return len(syntax(file).body) > 1


def imports_of(file):
    """The project's files that importing `file` runs directly, packages included."""
    names = set()
    for node in ast.walk(syntax(file)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    stems = {"/".join(name.split(".")[:end]) for name in names for end in range(1, name.count(".") + 2)}
    files = {stem + ending for stem in stems for ending in (".py", "/__init__.py")}
    return {file for file in files if (ROOT / file).is_file() and has_code(file)}


def code_used_by(script):
    used, waiting = set(), {script}
    while waiting:
        used |= waiting
        waiting = {found for file in waiting for found in imports_of(file)} - used - {VALIDATOR}
    return used


def code_in(dependency):
    path = ROOT / dependency
    files = [file.relative_to(ROOT).as_posix() for file in (path.rglob("*.py") if path.is_dir() else [path])]
    return set(filter(has_code, files))


def is_code(dependency):
    return dependency.startswith(("seascaffold/", "stages/"))


def params_read_by(script):
    """Keys such as "warmup" or "data.dataset", as deep as the source spells them out."""
    keys = set()
    for file in code_used_by(script):
        if file.startswith("stages/"):
            attributes = [node for node in ast.walk(syntax(file)) if isinstance(node, ast.Attribute)]
            inner = {node.value for node in attributes}
            spelt = (ast.unparse(node) for node in attributes if node not in inner)
            keys |= {".".join(text.split(".")[1:3]) for text in spelt if text.startswith("params.")}
    return keys
