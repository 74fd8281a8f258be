"""The labelling loop, replayed against gold labels: query, fill in the sheet, adapt, score."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sfda_spacy.adaptation.criteria.strategies import BUILT_IN, get_strategy
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.evaluation.scoring import METRICS
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.storage import atomic
from sfda_spacy.workflows.adapt.main import adapt
from sfda_spacy.workflows.evaluate import evaluate
from sfda_spacy.workflows.judging import without_labels
from sfda_spacy.workflows.query.choosing import check_source, check_task
from sfda_spacy.workflows.query.main import query

from .curves import LABEL_FREE, SOURCE
from .gold import fill_in, split

Point = dict[str, Any]


def simulate(
    task: str,
    gold: str | Path,
    folder: str | Path,
    *,
    model: str | Path,
    strategies: Sequence[str] = ("default", "random"),
    budgets: Sequence[int] = (96,),
    seed: int = 0,
    start: str | Path | None = None,
    recipe: str | Path = "default",
    overrides: Mapping[str, Any] | None = None,
    source: str | Path | None = None,
) -> list[Point]:
    """Scores of the source model, the label-free pipeline, and each strategy at each budget.

    Half of the documents can be offered, and the other half are scored. Each budget is a round,
    whose items the pipeline of the round before chooses. `start` is a label-free pipeline that
    already exists, and `source` goes to the strategies that read one. What `folder` holds from an
    earlier call is not done again.
    """
    if not budgets or list(budgets) != sorted(set(budgets)) or budgets[0] < 1:
        raise SfdaError("The budgets count labels in all, so they must be positive and rise.")
    check_task(task)
    for strategy in strategies:
        get_strategy(strategy)
        check_source(strategy, _source_for(strategy, source))
    loop = _Loop(task, Path(folder), str(model), seed, str(recipe), dict(overrides or {}), source)
    loop.prepare(gold, start)
    first = Path(start) if start else loop.folder / LABEL_FREE / "model"

    def label_free() -> Path:
        return first if start else loop.adapted(first.parent)

    unadapted = loop.folder / SOURCE
    points = [
        loop.point(unadapted, SOURCE, 0, lambda: loop.adapted(unadapted, recipe="source-only")),
        loop.point(loop.folder / LABEL_FREE, LABEL_FREE, 0, label_free),
    ]
    shutil.rmtree(unadapted, ignore_errors=True)
    for strategy in strategies:
        points += loop.curve(strategy, budgets, label_free)
    return points


@dataclass
class _Loop:
    task: str
    folder: Path
    model: str
    seed: int
    recipe: str
    overrides: dict[str, Any]
    source: str | Path | None

    def prepare(self, gold: str | Path, start: str | Path | None) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        settings = json.dumps(given | {"folder": 0, "gold": gold, "start": start}, default=str)
        saved = self.folder / "settings.json"
        if saved.exists() and saved.read_text() != settings:
            raise SfdaError(f"{self.folder}: holds a simulation with other settings. Name another.")
        self.gold = list(read_records(gold, labels=True, task=self.task))
        if not saved.exists():
            offered, held_out = split(self.gold, self.seed)
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_records(map(without_labels, self.gold), self.folder / "text.jsonl", "jsonl")
            write_records(map(without_labels, offered), self.folder / "pool.jsonl", "jsonl")
            write_records(held_out, self.folder / "held-out.jsonl", "jsonl")
            _write(saved, settings)

    def curve(
        self, strategy: str, budgets: Sequence[int], first: Callable[[], Path]
    ) -> list[Point]:
        def run_of(rounds: int) -> Path:
            return self.folder / "-".join([strategy, *map(str, budgets[:rounds])])

        def sheet_after(rounds: int) -> Path:
            path = run_of(rounds).parent / f"{run_of(rounds).name}.labels.jsonl"
            if not path.exists():
                earlier = sheet_after(rounds - 1) if rounds > 1 else None
                size = budgets[rounds - 1] - (budgets[rounds - 2] if earlier else 0)
                self._label(pipeline_after(rounds - 1), strategy, size, earlier, path)
            return path

        def pipeline_after(rounds: int) -> Path:
            return self.adapted(run_of(rounds), sheet_after(rounds)) if rounds else first()

        points = []
        for rounds, budget in enumerate(budgets, start=1):
            points.append(
                self.point(run_of(rounds), strategy, budget, partial(pipeline_after, rounds))
            )
        # Each holds a whole model, and only its scores and its sheet are needed again.
        for rounds in range(1, len(budgets) + 1):
            shutil.rmtree(run_of(rounds), ignore_errors=True)
        return points

    def adapted(self, run: Path, labelled: Path | None = None, recipe: str | None = None) -> Path:
        if not run.exists():
            adapt(
                self.task,
                self.folder / "text.jsonl",
                run,
                model=self.model,
                recipe=recipe or self.recipe,
                labelled=labelled,
                seed=self.seed,
                overrides={"report.write": False} | ({} if recipe else self.overrides),
            )
        return run / "model"

    def point(self, run: Path, name: str, labels: int, pipeline: Callable[[], Path]) -> Point:
        path = run.parent / f"{run.name}.json"
        if not path.exists():
            result = evaluate(pipeline(), self.folder / "held-out.jsonl")
            _write(path, json.dumps({metric: result[metric] for metric in METRICS}))
        return {"strategy": name, "labels": labels, "seed": self.seed} | json.loads(
            path.read_text()
        )

    def _label(
        self, pipeline: Path, strategy: str, size: int, earlier: Path | None, path: Path
    ) -> None:
        blank = self.folder / "blank.jsonl"
        pool = self.folder / "pool.jsonl"
        settings: dict[str, Any] = {"strategy": strategy, "size": size, "seed": self.seed}
        source = _source_for(strategy, self.source)
        query(pipeline, pool, blank, labelled=earlier, source=source, force=True, **settings)
        before = earlier.read_text(encoding="utf-8") if earlier else ""
        _write(path, before + fill_in(blank, self.task, self.gold))
        blank.unlink()


def _source_for(strategy: str, source: str | Path | None) -> str | Path | None:
    return None if strategy in (*BUILT_IN, *BUILT_IN.values()) else source


def _write(path: Path, text: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
