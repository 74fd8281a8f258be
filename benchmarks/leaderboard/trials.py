"""One recipe with one seed on one pair, and the result that it leaves."""

import gc
import json
import re
import shutil
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from time import monotonic, process_time
from typing import Any

from filelock import FileLock, Timeout
from thinc.api import Config

import sfda_spacy
from sfda_spacy import SfdaError
from sfda_spacy.adaptation.configs import Recipe, load_recipe
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.pipelines import load_pipeline
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation import resampling, scoring
from sfda_spacy.evaluation.profile import by_vocabulary, words
from sfda_spacy.formats import read_records
from sfda_spacy.storage import atomic, fingerprint
from sfda_spacy.workflows.judging import predict

from .pairs import Pair, save, scored_records
from .rows import FORMAT, Result, read_result
from .scale import Overrides, Scale


@dataclass
class Trials:
    """Runs recipes on one pair. `refresh` repeats those whose settings or inputs have changed."""

    pair: Pair
    folder: Path
    scale: Scale
    gpu_id: int = -1
    refresh: bool = False

    def __post_init__(self) -> None:
        self.gold, self.items = scored_records(self.pair, self.scale.most_scored(self.pair.task))
        save(self.gold, self.folder / "scored.jsonl")
        self.test = fingerprint(self.folder / "scored.jsonl")
        (self.folder / "results").mkdir(exist_ok=True)

    def run(self, recipe: Recipe, seed: int) -> bool:
        """Leave a result, unless there is one or another process is at it. False on a failure."""
        path = self.folder / "results" / f"{recipe.name}.{seed}.json"
        title = f"{self.pair.name}, {recipe.name}, seed {seed}"
        lock = FileLock(path.with_name(f".{path.stem}.lock"))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            say(f"{title}: another process is running it.")
            return True
        try:
            header = self._header(recipe, seed)
            if self._is_done(path, header, title):
                return True
            say(f"{title}: running.")
            result = header | self._attempt(recipe, seed, path.with_name(f".{path.stem}.run"))
            with atomic(path) as temporary:
                temporary.write_text(json.dumps(result) + "\n", encoding="utf-8")
        finally:
            lock.release()
        if "error" in result:
            warn(f"{title} failed: {result['error']}")
        else:
            say(f"{title}: F1 {result['f1']:.3f} after {result['minutes']:.1f} minutes.")
        return "error" not in result

    def _header(self, recipe: Recipe, seed: int) -> Result:
        # Parsed, so that an edited comment or summary does not cost a run.
        config = Config().from_str(recipe.path.read_text("utf-8-sig"), interpolate=False)
        settings = [
            {name: section for name, section in config.items() if name != "meta"},
            self.scale.overrides(self.pair.task, recipe.name),
            [self._inputs[name] for name in ("model", "text", *recipe.needs)],
            self.gpu_id >= 0,
        ]
        return {
            "format": FORMAT,
            "pair": self.pair.name,
            "task": self.pair.task,
            "recipe": recipe.name,
            "seed": seed,
            "needs": list(recipe.needs),
            "published": recipe.published,
            "items": self.items,
            "test": self.test,
            "settings": sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest(),
        }

    def _is_done(self, path: Path, header: Result, title: str) -> bool:
        earlier = read_result(path) if path.exists() else None
        if earlier is None or "error" in earlier or earlier["test"] != self.test:
            return False
        if earlier["settings"] != header["settings"]:
            if self.refresh:
                return False
            warn(f"{title}: kept a result of other settings or inputs. --refresh runs it again.")
        return True

    def _attempt(self, recipe: Recipe, seed: int, work: Path) -> Result:
        # Resuming within a run would leave its first part out of the minutes.
        shutil.rmtree(work, ignore_errors=True)
        try:
            return self._adapt(recipe, seed, work / "out") | self._score(work / "out" / "model")
        except SfdaError as error:
            return {"error": str(error)}
        except Exception as error:
            traceback.print_exc()
            # The message of an unforeseen error could quote a note.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            return {
                "error": f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}"
            }
        finally:
            shutil.rmtree(work, ignore_errors=True)
            # A pipeline has reference cycles, and would hold its weights during the next run.
            gc.collect()

    def _adapt(self, recipe: Recipe, seed: int, output: Path) -> Result:
        pair, overrides = self.pair, self.scale.overrides(self.pair.task, recipe.name)
        _reset_peak()
        wall, cpu = monotonic(), process_time()
        metrics = sfda_spacy.adapt(
            pair.task,
            pair.text,
            output,
            model=pair.model,
            recipe=recipe.path,
            labelled=pair.labels if "labels" in recipe.needs else None,
            source=pair.source if "source" in recipe.needs else None,
            seed=seed,
            overrides=overrides | {"report.write": False},
            gpu_id=self.gpu_id,
        )
        return {
            "minutes": (monotonic() - wall) / 60,
            "cpu_minutes": (process_time() - cpu) / 60,
            "peak_gigabytes": _peak_gigabytes(),
            "labels_used": metrics["labels_used"],
            "labels_seen": metrics["labels_seen"],
            "shrunk": _changes(load_recipe(recipe.path, self.gpu_id >= 0, {}), overrides),
            "steps": sum(done["steps"] for done in metrics["rounds"]),
            "warnings": metrics["warnings"],
            "versions": metrics["versions"],
        }

    def _score(self, pipeline: Path) -> Result:
        return self.scores(predict(load_pipeline(pipeline), self.gold, self.pair.task))

    def scores(self, answers: Sequence[Record]) -> Result:
        """Of the answers to `gold`, with each item's outcome."""
        task, known = self.pair.task, self.source_words
        items = scoring.outcomes(task, self.gold, answers)
        _, table = resampling.cluster_counts(self.gold, items)
        draws = resampling.bootstrap(task, table, 0)[:, 0]
        return scoring.summary(task, items) | {
            "intervals": resampling.intervals(draws, len(table)),
            "vocabulary": known and by_vocabulary(task, self.gold, items, known),
            "outcomes": [
                [item.record, item.span.start, item.span.end, int(item.gold), int(item.predicted)]
                for item in items
            ],
        }

    @cached_property
    def _inputs(self) -> dict[str, str]:
        paths = {name: getattr(self.pair, name) for name in ("model", "text", "labels", "source")}
        return {name: fingerprint(path) for name, path in paths.items() if path}

    @cached_property
    def source_words(self) -> set[str] | None:
        if self.pair.source is None:
            return None
        records = read_records(self.pair.source, task=self.pair.task)
        return {word for record in records for word in words(record.text)}


def _changes(config: dict[str, Any], overrides: Overrides) -> dict[str, dict[str, Any]]:
    """The overrides that differ from the config, each with both values."""
    changes = {}
    for dotted, used in overrides.items():
        own: Any = config
        for key in dotted.split("."):
            own = (own or {}).get(key)
        if own != used:
            changes[dotted] = {"config": own, "used": used}
    return changes


def _reset_peak() -> None:
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def _peak_gigabytes() -> float | None:
    """The most that this process has held since `_reset_peak`. Only Linux says."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s+(\d+) kB", Path("/proc/self/status").read_text()):
            return int(found[1]) * 1024 / 1e9
    return None
