"""Keeps the module paths of earlier releases importable. `moved.txt` says where each went."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

_PREFIX = f"{__package__}."


class Finder:
    """Stands last on `sys.meta_path`, so it is asked only for modules that do not exist."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in _table():
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _homes(module.__name__.removeprefix(_PREFIX))
        vars(module)["__getattr__"] = forwarding(module.__name__)


def forwarding(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for `module` that gives what it used to hold."""
    return partial(_look_up, module)


def _look_up(module: str, name: str) -> Any:
    old = module.removeprefix(_PREFIX)
    if f"{old}.{name}" in _table():
        return import_module(f"{module}.{name}")
    for home in _homes(f"{old}:{name}") or _homes(old):
        path, _, renamed = home.partition(":")
        found = vars(import_module(_PREFIX + path))
        if (renamed or name) in found:
            return found[renamed or name]
        if name == "__all__":
            return [key for key in found if not key.startswith("_")]
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def _homes(old: str) -> list[str]:
    homes = _table().get(old, [])
    if homes and homes[0].startswith("!"):
        raise ImportError(
            f"{_PREFIX}{old.replace(':', '.')} is no longer in the package. Its work is now done "
            f"by {homes[0][1:]} in the repository."
        )
    return homes


@cache
def _table() -> dict[str, list[str]]:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return {old: new for old, *new in (line.split() for line in lines if line[0] != "#")}
