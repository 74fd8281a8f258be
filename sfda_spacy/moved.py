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
        vars(module)["__getattr__"] = forwarding(module.__name__)


def forwarding(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for `module` that gives what it used to hold."""
    return partial(_look_up, module)


def _look_up(module: str, name: str) -> Any:
    old = module.removeprefix(_PREFIX)
    if f"{old}.{name}" in _table():
        return import_module(f"{module}.{name}")
    for home in _table().get(f"{old}:{name}") or _table().get(old) or []:
        path, _, renamed = home.partition(":")
        found = vars(import_module(_PREFIX + path))
        if (renamed or name) in found:
            return found[renamed or name]
        if name == "__all__":
            return [key for key in found if not key.startswith("_")]
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


@cache
def _table() -> dict[str, list[str]]:
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return {old: new for old, *new in (line.split() for line in lines if line[0] != "#")}
