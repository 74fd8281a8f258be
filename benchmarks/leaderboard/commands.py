"""The leaderboard's commands. They import late, so that the other steps start quickly."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from filelock import FileLock
from typer import Option

from scripts.common import listed, replacing
from sfda_spacy import SfdaError
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import suggest
from sfda_spacy.storage import atomic, fingerprint

from .pairs import PUBLIC, TASKS, Pair, public_pair, read_gold, write_split
from .scale import read_scale

if TYPE_CHECKING:
    from sfda_spacy.adaptation.configs import Recipe

    from .rows import Board

Recipes = Annotated[str, Option(help="Names or .cfg files, between commas. Default: all.")]
Seeds = Annotated[str, Option(help="Between commas.")]
ScaleFile = Annotated[str, Option(help="A YAML file of overrides that shrink the runs.")]
Refresh = Annotated[bool, Option(help="Repeat runs whose settings or inputs have changed.")]
Code = Annotated[str, Option(help="A Python file that registers your own parts.")]


def leaderboard(
    corpus: Path,
    sources: Path,
    output: Path,
    pairs: Annotated[str, Option(help=f"Between commas, from: {', '.join(PUBLIC)}.")] = "",
    recipes: Recipes = "",
    seeds: Seeds = "0",
    scale: ScaleFile = "",
    refresh: Refresh = False,
    code: Code = "",
    gpu_id: int = -1,
) -> None:
    """Run every recipe on the public pairs, from the prepared corpus and the source models."""
    names = listed(pairs) or list(PUBLIC)
    for name in names:
        _check("pair", name, PUBLIC)
    chosen = [public_pair(name, corpus, sources, output) for name in names]
    _compete(chosen, output, recipes, seeds, scale, refresh, code, gpu_id)


def leaderboard_pair(
    name: str,
    task: str,
    model: Annotated[str, Option(help="The source checkpoint.")],
    text: Annotated[Path, Option(help="The target's text.")],
    test: Annotated[Path, Option(help="The labels that score every recipe.")],
    output: Annotated[Path, Option(help="The leaderboard's folder.")],
    labels: Annotated[Path | None, Option(help="For recipes that need labels.")] = None,
    source: Annotated[Path | None, Option(help="For recipes that need source data.")] = None,
    recipes: Recipes = "",
    seeds: Seeds = "0",
    scale: ScaleFile = "",
    refresh: Refresh = False,
    code: Code = "",
    gpu_id: int = -1,
) -> None:
    """Run every recipe on one pair of your own."""
    _check("leaderboard task", task, TASKS)
    if not re.fullmatch(r"\w[\w-]*", name):
        raise SfdaError(f'"{name}" cannot name a folder. Use letters, digits and hyphens.')
    for path in (text, test, labels, source):
        if path and not path.exists():
            raise SfdaError(f"{path}: no such file or folder. Check the path.")
    pair = Pair(name, task, model, text, test, labels, source)
    _compete([pair], output, recipes, seeds, scale, refresh, code, gpu_id)


def leaderboard_split(task: str, gold: Path, output: Path) -> None:
    """Halve labelled data by document, into the files that leaderboard-pair takes."""
    _check("leaderboard task", task, TASKS)
    with replacing(output) as folder:
        text, test, labels = (output / path.name for path in write_split(task, gold, folder))
    say(f"Pass --text {text} --test {test} --labels {labels}")


def leaderboard_tables(output: Path) -> None:
    """Write leaderboard.md and the plots, from the results so far."""
    from .tables import pages

    if not any(output.glob("*/scored.jsonl")):
        raise SfdaError(f"{output}: holds no results. `spacy project run leaderboard` makes them.")
    with FileLock(output / ".tables.lock"):
        for name, content in pages(boards_in(output)).items():
            with atomic(output / name) as temporary:
                temporary.write_text(content, encoding="utf-8")
    say(f"Wrote {output / 'leaderboard.md'} and its plots.")


def boards_in(output: Path, reference: str = "default") -> list[Board]:
    """Each pair's results on the items that it now scores, with gains over `reference`."""
    from .rows import board, read_result

    boards = []
    for scored in sorted(output.glob("*/scored.jsonl")):
        test, results = fingerprint(scored), sorted(scored.parent.glob("results/*.json"))
        if current := [result for result in map(read_result, results) if result["test"] == test]:
            boards.append(board(current, read_gold(scored, current[0]["task"]), reference))
    return boards


def _compete(
    pairs: Sequence[Pair],
    output: Path,
    recipes: str,
    seeds: str,
    scale: str,
    refresh: bool,
    code: str,
    gpu_id: int,
) -> None:
    from sfda_spacy.workflows.environment import prepare

    from .trials import Trials

    if not listed(seeds) or not all(seed.isdecimal() for seed in listed(seeds)):
        raise SfdaError(f'The seeds "{seeds}" are not whole numbers. Write them as 0,1,2.')
    prepare(gpu_id, Path(code) if code else None)
    wanted = listed(recipes)
    known = {task: _recipes(task, wanted) for task in TASKS}
    for name in wanted:
        _check("recipe", name, {key for pair in pairs for key in known[pair.task]})
    names = {f"{at}{r.name}" for t in TASKS for r in known[t].values() for at in ("", f"{t}/")}
    shrinking = read_scale(scale, names)
    entrants = [
        (
            Trials(pair, output / pair.name, shrinking, gpu_id, refresh),
            _entrants(pair, known[pair.task], wanted),
        )
        for pair in pairs
    ]
    passed = [
        trials.run(recipe, int(seed))
        for seed in listed(seeds)
        for trials, chosen in entrants
        for recipe in chosen
    ]
    leaderboard_tables(output)
    if not all(passed):
        raise SfdaError(
            f"{passed.count(False)} of {len(passed)} runs failed, as {output / 'leaderboard.md'} "
            "lists. The same command tries those again."
        )


def _recipes(task: str, wanted: Sequence[str]) -> dict[str, Recipe]:
    """The task's recipes by name, and the files among `wanted` by path."""
    from sfda_spacy.adaptation.configs import Recipe, find_recipe, meta_of, recipes

    found = {recipe.name: recipe for recipe in recipes(task)}
    for name in (name for name in wanted if name.endswith(".cfg")):
        path = find_recipe(task, name)
        if path.stem in {recipe.name for recipe in found.values()}:
            raise SfdaError(f'{name}: another recipe is named "{path.stem}". Rename the file.')
        meta = meta_of(path)
        if meta["tasks"] and task not in meta["tasks"]:
            continue
        needs = tuple(meta["needs"])
        found[name] = Recipe(path.stem, task, path, needs, meta["summary"], meta["published"])
    return found


def _entrants(pair: Pair, known: dict[str, Recipe], wanted: Sequence[str]) -> list[Recipe]:
    chosen = []
    for recipe in (known[name] for name in wanted or known if name in known):
        if missing := [need for need in recipe.needs if getattr(pair, need) is None]:
            message = f"{pair.name}: {recipe.name} needs --{' and --'.join(missing)}"
            if wanted:
                raise SfdaError(f"{message}. Pass that, or leave the recipe out.")
            say(f"{message}, and is left out.")
        else:
            chosen.append(recipe)
    return chosen


def _check(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise SfdaError(f'There is no {kind} "{name}". {suggest(name, known)}')
