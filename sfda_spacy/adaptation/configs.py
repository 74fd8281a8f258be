"""Finding config files, laying overrides over them, and checking them before any work starts."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_type_hints

from pydantic import PositiveInt, TypeAdapter, ValidationError
from pydantic.errors import PydanticUserError
from spacy.util import registry as spacy_registry
from thinc.api import Config

from sfda_spacy.core import registry
from sfda_spacy.core.errors import Place, SfdaError, suggest
from sfda_spacy.core.task import get_task
from sfda_spacy.storage import check_version

_PACKAGE = Path(__file__).parents[1]
# In a wheel the configs lie inside the package, and in a checkout beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"

registry.show_to_spacy()


def builtin_recipes(task: str) -> dict[str, Path]:
    """A file outside a task's folder is for every task, or for those in its `meta.tasks`."""
    files = [*CONFIGS.glob("source_free/*.cfg"), *CONFIGS.glob("with_source/*.cfg")]
    shared = [path for path in files if task in (meta_of(path)["tasks"] or [task])]
    return {path.stem: path for path in [*shared, *_folder(task).glob("recipes/*.cfg")]}


def _folder(task: str) -> Path:
    return Path(inspect.getfile(type(get_task(task)))).parent


def meta_of(path: Path) -> dict[str, Any]:
    return deepcopy(_default_meta()) | _read(path).get("meta", {})


@cache
def _default_meta() -> dict[str, Any]:
    return _read(CONFIGS / "base.cfg")["meta"]


def find_recipe(task: str, recipe: str | Path) -> Path:
    known = builtin_recipes(task)
    if str(recipe) in known:
        return known[str(recipe)]
    if Path(recipe).is_file():
        return Path(recipe)
    # Release 0.1 kept a task's recipes in this folder.
    if Path(recipe).match(f"configs/source_free/{task}/*.cfg") and Path(recipe).stem in known:
        return known[Path(recipe).stem]
    if Path(recipe).suffix == ".cfg":
        raise SfdaError(f"{recipe}: no such recipe file.")
    if others := [name for name in registry.tasks.get_all() if recipe in builtin_recipes(name)]:
        raise SfdaError(f'The recipe "{recipe}" is for {" and ".join(others)}, not for {task}.')
    raise SfdaError(f'There is no {task} recipe "{recipe}". {suggest(str(recipe), known)}')


def load_recipe(
    path: Path, gpu: bool, overrides: Mapping[str, Any], task: str | None = None
) -> dict[str, Any]:
    """A recipe over the base, task and hardware settings, with every default filled in."""
    own = _read(path)
    if "recipe" not in own:
        raise SfdaError(f"{path}: there is no [recipe] section.")
    check_version("recipe", own.get("meta", {}).get("format", 1), path)
    defaults = _read(CONFIGS / "base.cfg") | _hardware(gpu)
    if task and (for_task := _folder(task) / "base.cfg").is_file():
        defaults = _layered(defaults, _read(for_task))
    # [vars] is free for values that the recipe refers to as ${vars.name}.
    defaults |= {"vars": own.get("vars", {}), "recipe": own["recipe"]}
    return _combine(defaults, own, overrides, path)


def load_training(task: str, gpu: bool, overrides: Mapping[str, Any]) -> dict[str, Any]:
    path = _folder(task) / "train.cfg"
    return _combine(_read(path) | _hardware(gpu), {}, overrides, path)


def build(section: Mapping[str, Any]) -> Any:
    """The part that a checked section describes. spaCy's `resolve` cannot fill `**kwargs`."""
    (key,) = (name for name in section if name.startswith("@"))
    settings = {k: build(v) if _is_part(v) else v for k, v in section.items() if k != key}
    return getattr(spacy_registry, key[1:]).get(section[key])(**settings)


def _is_part(value: Any) -> bool:
    return isinstance(value, dict) and any(name.startswith("@") for name in value)


def _hardware(gpu: bool) -> dict[str, Any]:
    return _read(CONFIGS / "hardware" / f"{'gpu' if gpu else 'cpu'}.cfg")


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(Config().from_str(path.read_text(encoding="utf-8-sig"), interpolate=False))
    except Exception as error:  # confection passes on whatever configparser raises.
        raise SfdaError(f"{path}: not a valid config. {_brief(error)}") from None


def _combine(
    defaults: dict[str, Any], own: dict[str, Any], overrides: Mapping[str, Any], path: Path
) -> dict[str, Any]:
    config = _layered(defaults, own)
    for dotted, value in overrides.items():
        _override(config, dotted, value)
    try:
        config = dict(Config(config, is_interpolated=False).interpolate())
    except Exception as error:
        raise SfdaError(f"{path}: a ${{...}} names no setting. {_brief(error)}") from None
    _Checker(path, overrides).plain(config, defaults, "")
    return config


def _layered(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return {name: {**below.get(name, {}), **above.get(name, {})} for name in below | above}


def _override(config: dict[str, Any], dotted: str, value: Any) -> None:
    *parents, key = dotted.split(".")
    if not parents:
        raise SfdaError(f"--{dotted} is no option. An override reads --section.setting VALUE.")
    section = config
    for parent in parents:
        sections = [name for name, item in section.items() if isinstance(item, dict)]
        if parent not in sections:
            advice = suggest(parent, sections) if sections else ""
            raise SfdaError(f'--{dotted}: the config has no section "{parent}" there. {advice}')
        section[parent] = dict(section[parent])
        section = section[parent]
    if parents == ["vars"] and key not in section:
        raise SfdaError(f"--{dotted}: the recipe has no such variable. {suggest(key, section)}")
    section[key] = str(value) if isinstance(value, Path) else value


class _Checker:
    """Holds settings against their defaults, and parts against their signatures."""

    def __init__(self, path: Path, overrides: Mapping[str, Any]) -> None:
        self.path, self.overrides = path, overrides

    def plain(self, section: dict[str, Any], defaults: dict[str, Any], prefix: str) -> None:
        for key, value in section.items():
            dotted = prefix + key
            if key not in defaults:
                raise self._error(dotted, f"there is no such setting. {suggest(key, defaults)}")
            if dotted == "recipe":
                self.part(value, dotted)
            elif isinstance(defaults[key], dict) and dotted != "vars":
                self.plain(value, defaults[key], f"{dotted}.")
            elif isinstance(defaults[key], bool | int | float):
                self._type(dotted, value, type(defaults[key]))
            elif dotted in _NULLABLE:
                if dotted == "component.rules" and isinstance(value, str):
                    value = section[key] = [value]
                self._type(dotted, value, _NULLABLE[dotted])

    def part(self, section: dict[str, Any], dotted: str) -> None:
        function = self._function(section, dotted)
        parameters = inspect.signature(function).parameters
        named = {n: p for n, p in parameters.items() if p.kind is not p.VAR_KEYWORD}
        hints = _hints(function)
        for key, value in section.items():
            inner = f"{dotted}.{key}"
            is_part = _is_part(value)
            if key not in named and key[0] != "@" and not (is_part and named != parameters):
                advice = suggest(key, named) if named else ""
                raise self._error(inner, f"there is no such setting. {advice}")
            if is_part:
                self.part(value, inner)
            elif key in hints:
                self._type(inner, value, hints[key])
        for key, parameter in named.items():
            if key not in section and parameter.default is parameter.empty:
                raise self._error(dotted, f'the setting "{key}" is missing.')
            if isinstance(parameter.default, bool | int | float | str):
                section.setdefault(key, parameter.default)

    def _function(self, section: dict[str, Any], dotted: str) -> Any:
        keys = [key for key in section if key.startswith("@")]
        parts = getattr(spacy_registry, keys[0][1:], None) if len(keys) == 1 else None
        if parts is None:
            raise self._error(dotted, "it needs one line that names a part, like @sfda_stages.")
        name = str(section[keys[0]])
        if name not in parts:
            advice = suggest(name, parts.get_all())
            cause = f'no part is named "{name}". {advice} Your own parts need --code.'
            raise self._error(f"{dotted}.{keys[0]}", cause)
        return parts.get(name)

    def _type(self, dotted: str, value: Any, kind: Any) -> None:
        try:
            TypeAdapter(kind).validate_python(value, strict=True)
        except ValidationError as error:
            raise self._error(dotted, f"{error.errors()[0]['msg'].lower()}.") from None
        except PydanticUserError:  # A Protocol, which only a section can satisfy.
            if value is not None:
                raise self._error(dotted, "it must be a section that names a part.") from None

    def _error(self, dotted: str, cause: str) -> SfdaError:
        if dotted in self.overrides:
            return SfdaError(f"--{dotted}: {cause}".strip())
        return SfdaError(f"{Place(str(self.path), self._line(dotted))}: {dotted}: {cause}".strip())

    def _line(self, dotted: str) -> int | None:
        section = ""
        for number, line in enumerate(self.path.read_text("utf-8-sig").splitlines(), start=1):
            if header := re.match(r"\[(.+)\]", line):
                section = header[1]
            if dotted == (section if header else f"{section}.{line.split('=')[0].strip()}"):
                return number
        return None


_NULLABLE: dict[str, Any] = {
    "checkpoint.max_length": int | None,
    "checkpoint.marker_spaces": bool | None,
    "component.rules": list[str] | None,
    "meta.summary": str,
    "meta.needs": list[Literal["labels", "source"]],
    "meta.tasks": list[str] | None,
    "meta.published": float | None,
    "budget.max_examples": PositiveInt | None,
    "budget.max_rounds": PositiveInt | None,
    "budget.max_members": PositiveInt | None,
    "training.batch_size": int,
    "training.max_steps": int | None,
}


def _hints(function: Any) -> dict[str, Any]:
    try:
        return get_type_hints(function.__init__ if inspect.isclass(function) else function)
    except NameError:  # Someone else's part may name types that exist for type checkers only.
        return {}


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
