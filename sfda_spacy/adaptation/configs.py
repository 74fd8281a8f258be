"""Recipes: finding and listing their files, overriding settings, and checking them early."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from confection import Config
from spacy.util import registry as spacy_registry

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.task import get_task
from sfda_spacy.storage import check_version

from .schemas import Checker, is_part

_PACKAGE = Path(__file__).parents[1]
# In a wheel the configs lie inside the package, and in a checkout beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"

registry.show_to_spacy()


def builtin_recipes(task: str) -> dict[str, Path]:
    """A file outside a task's folder is for every task, or for those in its `meta.tasks`."""
    files = [*CONFIGS.glob("source_free/*.cfg"), *CONFIGS.glob("with_source/*.cfg")]
    shared = [path for path in files if task in (meta_of(path)["tasks"] or [task])]
    return {path.stem: path for path in [*shared, *get_task(task).folder.glob("recipes/*.cfg")]}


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
    if task and (for_task := get_task(task).folder / "base.cfg").is_file():
        defaults = _layered(defaults, _read(for_task))
    # [vars] is free for values that the recipe refers to as ${vars.name}.
    defaults |= {"vars": own.get("vars", {}), "recipe": own["recipe"]}
    return _combine(defaults, own, overrides, path)


def load_training(task: str, gpu: bool, overrides: Mapping[str, Any]) -> dict[str, Any]:
    own = get_task(task).folder / "train.cfg"
    path = own if own.is_file() else CONFIGS / "train.cfg"
    return _combine(_read(path) | _hardware(gpu), {}, overrides, path)


def build(section: Mapping[str, Any]) -> Any:
    """The part that a checked section describes. spaCy's `resolve` cannot fill `**kwargs`."""
    (key,) = (name for name in section if name.startswith("@"))
    settings = {k: build(v) if is_part(v) else v for k, v in section.items() if k != key}
    return getattr(spacy_registry, key[1:]).get(section[key])(**settings)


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
    Checker(path, overrides).settings(config, defaults)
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


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:300]


_FIRST = ("default", "source-only", "rules-only")


@dataclass(frozen=True)
class Recipe:
    """`needs` holds "labels", "source", both or neither."""

    name: str
    task: str
    path: Path
    needs: tuple[str, ...]
    summary: str
    published: float | None


def recipes(task: str) -> list[Recipe]:
    """The default and its baselines, the other source-free recipes, and then the rest."""
    found = []
    for name, path in builtin_recipes(task).items():
        meta = meta_of(path)
        found.append(
            Recipe(name, task, path, tuple(meta["needs"]), meta["summary"], meta["published"])
        )
    return sorted(
        found, key=lambda r: ("source" in r.needs, (*_FIRST, r.name).index(r.name), r.name)
    )


def check_needs(
    name: str, meta: Mapping[str, Any], task: str, *, labelled: object, source: object
) -> None:
    """Refuse a run that lacks what its recipe needs, or offers source data to a source-free one."""
    if meta["tasks"] and task not in meta["tasks"]:
        raise SfdaError(
            f'The recipe "{name}" is for {" and ".join(meta["tasks"])}, not for {task}.'
        )
    lacking = []
    if "source" in meta["needs"] and not source:
        lacking.append("labelled source data, passed with --source")
    if "labels" in meta["needs"] and not labelled:
        lacking.append("labels on your text, passed with --labelled (`sfda query` chooses items)")
    if lacking:
        raise SfdaError(
            f'The recipe "{name}" needs {", and ".join(lacking)}. '
            f"`sfda recipes {task}` shows those that do without."
        )
    if source and "source" not in meta["needs"]:
        raise SfdaError(
            f'The recipe "{name}" is source-free, and reads no source data. Leave --source out, '
            f"or choose a recipe that `sfda recipes {task}` lists as needing it."
        )
