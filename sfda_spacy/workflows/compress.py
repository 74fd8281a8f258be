"""`sfda compress`: the same pipeline with a faster model."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language

from sfda_spacy.adaptation.compression.distillation import distillation_of
from sfda_spacy.adaptation.compression.methods import (
    FEWEST_INSTANCES,
    OWN_CHARACTERS,
    compress_model,
    obstacle,
    within,
)
from sfda_spacy.adaptation.compression.tuning import FEWEST_FINDINGS, agreement_f1, tuned
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.docs import mentions_in
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.pipelines import components_of, load_pipeline, pipeline_files, tasks_of
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.core.text import sentences
from sfda_spacy.evaluation.scoring import scorer_of
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.terms import TermSource, term_files, with_vocabulary
from sfda_spacy.models.gate import Gated
from sfda_spacy.storage import output_path

from .environment import prepare
from .inputs.data import rejects
from .inputs.mentions import check_mentions, mention_pipes, with_some_mentions
from .inputs.sampling import sample_records

METHODS = ("int8", "student")
_SAMPLED_CHARACTERS = 2_000_000
LOW_F1 = 0.95
_HELD_OUT_SHARE, _TUNING_SHARE = 0.2, 0.15
# The original model has to read all of this.
_HELD_OUT_CHARACTERS = 200_000
_FEWEST_DOCUMENTS = 5
_LONGEST_PART = 5000


def compress(
    pipeline: str | Path,
    text: str | Path,
    output: str | Path,
    *,
    method: str,
    seed: int = 0,
    terms: TermSource = None,
    vocabulary: str | Path | None = None,
    mentions: str | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> list[Agreement]:
    """Write a faster copy of `pipeline`, and return the agreement of each model that changed."""
    if method not in METHODS:
        raise SfdaError(f'--method cannot be "{method}". {suggest(method, METHODS)}')
    terms = with_vocabulary(terms, vocabulary)
    prepare(gpu_id, code)
    named = [*pipeline_files(pipeline), text, *term_files(terms), mentions, code]
    inputs = [Path(item) for item in named if item is not None]
    with (
        output_path(output, force=force, inputs=inputs) as folder,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        # No text goes through this object, so the vocabulary that it saves gains no word.
        nlp = load_pipeline(pipeline)
        components = _compressible(nlp, pipeline)
        tasks = [component.task for component in components.values()]
        check_mentions(tasks, terms, mentions)
        if method == "student" and any(task.layer.texts for task in tasks):
            raise SfdaError("A student reads one text, and cannot compare two. Use --method int8.")
        task = next(iter(components)) if len(components) == 1 else None
        read = read_records(text, reading, task=task, on_error=reject)
        records, _ = sample_records(read, _SAMPLED_CHARACTERS, seed)
        if not any(record.text.strip() for record in records):
            raise SfdaError(f"{text}: every note is empty, so there is no text to fit on.")
        if asking := next((task for task in tasks if task.takes_mentions), None):
            find = partial(_found_by_others, pipeline, nlp, asking)
            records = with_some_mentions(records, terms, mentions, find)
        splits = {
            name: split(part.task, records, seed, _hands_over(part.task, method))
            for name, part in components.items()
        }
        for name, parts in splits.items():
            _check_size(components[name].task, parts, method, text)
        results = [_swap(components[name], parts, method, seed) for name, parts in splits.items()]
        nlp.to_disk(folder)
    say(f"Saved the pipeline in {output}.")
    return results


def _compressible(nlp: Language, name: str | Path) -> dict[str, Any]:
    tasks_of(nlp, name)
    components = components_of(nlp)
    models = {task: c.labeller.model for task, c in components.items() if c.labeller.model}
    if not models:
        raise SfdaError(
            f"{name} has rules alone and no model, so nothing can be compressed. Use it as it is."
        )
    obstacles = {task: found for task, model in models.items() if (found := obstacle(model))}
    reasons = [f"{components[task].name} {found}" for task, found in obstacles.items()]
    if len(obstacles) == len(models):
        raise SfdaError(f"{name}: {' '.join(reasons)}")
    for task, found in obstacles.items():
        say(f"Left unchanged: {components[task].name} {found}")
    return {task: components[task] for task in models if task not in obstacles}


def _found_by_others(
    name: str | Path, nlp: Language, task: Task, records: list[Record]
) -> list[Record]:
    """The mentions that the pipeline's own entity recogniser or event tagger gives a task."""
    groups = components_of(nlp)[task.name].span_groups
    if not (pipes := mention_pipes(nlp, task)):
        return []
    nlp = load_pipeline(name)
    nlp.select_pipes(enable=pipes)
    docs = nlp.pipe(record.text[: nlp.max_length] for record in records)
    return [
        replace(record, spans=tuple(Annotation(*span) for span in spans if span[0] < span[1]))
        for record, doc in zip(records, docs, strict=True)
        for spans in [sorted({(s.start_char, s.end_char) for s in mentions_in(doc, groups)})]
    ]


def _hands_over(task: Task, method: str) -> bool:
    return method == "student" and distillation_of(task).hands_over


def _check_size(task: Task, parts: Split, method: str, text: str | Path) -> None:
    items = "mentions" if task.takes_mentions else "sentences"
    if not parts.fitted:
        raise SfdaError(
            f"{text}: has too few distinct {items} to fit on some and measure on others. "
            "Pass a few hundred notes or more."
        )
    if len(parts.fitted) < FEWEST_INSTANCES and (
        distillation_of(task).gated or method == "student"
    ):
        warn(
            f"Too little text: {len(parts.fitted)} distinct {items} to fit on, and "
            f"{FEWEST_INSTANCES} are needed to tell what the large model can be spared. The "
            "pipeline will work, but more text makes it faster."
        )


def _swap(component: Any, parts: Split, method: str, seed: int) -> Agreement:
    labeller, task = component.labeller, component.task
    own = within(parts.fitted, OWN_CHARACTERS)
    say(f"Fitting the {task.name} model on {len(own):,} distinct instances.")
    original = labeller.label(parts.held_out)
    labeller.model = compress_model(task, labeller.model, labeller.rules, own, method, seed)
    if method == "student":
        distillation_of(task).adjust(labeller)
    if parts.tuning:
        asked = [item for record in parts.tuning for item in task.instances(record)]
        decide = partial(_decisions, task, copy(labeller), parts.tuning)
        has_margins = hasattr(labeller, "margins")
        margins = partial(_margins, copy(labeller), asked) if has_margins else None
        labeller.model = tuned(labeller.model, distillation_of(task), asked, decide, margins)
    if isinstance(labeller.model, Gated):
        say(
            f"The gate learnt {len(labeller.model.gate.learnt)} words beyond the rules'. They are "
            f"listed for review in {component.name}/model/gate.json."
        )
    elif len(own) >= FEWEST_INSTANCES and distillation_of(task).gated:
        say("No words tell where this model finds something, so the pipeline has no gate.")
    result = agreement(task.name, original, labeller.label(parts.held_out))
    for message in result.warnings():
        warn(message)
    return result


def _decisions(task: Task, labeller: Any, records: list[Record], model: Any) -> list[set[Any]]:
    labeller.model = model
    decisions = scorer_of(task).decisions
    return [found for record in labeller.label(records) for found in decisions(record)]


def _margins(labeller: Any, instances: list[Instance], model: Any) -> Any:
    labeller.model = model
    return labeller.margins(instances)


@dataclass(frozen=True)
class Agreement:
    """`same` is the share of `items` decided alike. `f1` takes the original's `findings` as gold.

    Most items hold no finding, so `same` is high even for a model that finds nothing.
    """

    task: str
    items: int
    same: float
    findings: int
    f1: float | None

    def __str__(self) -> str:
        wording = get_task(self.task).wording
        items, findings = wording.units, wording.finds
        f1 = "" if self.f1 is None else f", F1 {self.f1:.3f} on its {self.findings:,} {findings}"
        return (
            f"Agreement with the original on held-out text ({self.task}): "
            f"{self.same:.1%} of {self.items:,} {items}{f1}."
        )

    def warnings(self) -> list[str]:
        found = []
        if self.f1 is not None and self.f1 < LOW_F1:
            found.append(
                f"Agreement is low: F1 is below {LOW_F1}. Compress on more of your text, or "
                "compare both pipelines with `sfda evaluate` before you rely on this one."
            )
        if self.findings < FEWEST_FINDINGS:
            found.append(
                f"The original finds only {self.findings} {get_task(self.task).wording.finds} in "
                "the held-out text, so the agreement says little. Compress on more of your text."
            )
        return found


def agreement(task: str, original: Sequence[Record], compressed: Sequence[Record]) -> Agreement:
    """Compare two pipelines' answers on the same records."""
    decisions = scorer_of(get_task(task)).decisions
    wanted, given = (
        [d for r in records for d in decisions(r)] for records in (original, compressed)
    )
    same = sum(first == second for first, second in zip(wanted, given, strict=True)) / len(wanted)
    return Agreement(task, len(wanted), same, sum(map(len, wanted)), agreement_f1(wanted, given))


@dataclass(frozen=True)
class Split:
    """Instances to fit on, in random order, and two sets of records with none of their contexts.

    A student's settings are chosen on `tuning`, so that `held_out` measures them fairly.
    """

    fitted: list[Instance]
    held_out: list[Record]
    tuning: list[Record] = field(default_factory=list)


def split(task: Task, records: Sequence[Record], seed: int, tunes: bool = False) -> Split:
    """Records with one text are one document. Of very few documents, sentences are set aside."""
    random = Random(seed)
    texts = [dedup_key(record.text) for record in records]
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    few = len(numbers) < _FEWEST_DOCUMENTS
    groups: dict[str, list[tuple[Record, list[Instance]]]] = {}
    for record, text in zip(records, texts, strict=True):
        for part in _parts(record, 0 if few else _LONGEST_PART):
            if instances := task.instances(part, numbers[text]):
                name = dedup_key(part.text) if few else text
                groups.setdefault(name, []).append((part, instances))
    order = random.sample(list(groups.values()), len(groups))
    seen: set[str] = set()
    documents = len(order)

    def set_aside(wanted: int) -> list[Record]:
        taken, room = [], _HELD_OUT_CHARACTERS
        while wanted and room > 0 and order:
            wanted -= 1
            for part, instances in order.pop():
                if room > 0:
                    taken.append(part)
                    seen.update(dedup_key(item.context) for item in instances)
                    room -= sum(len(item.context) for item in instances)
        return taken

    held_out = set_aside(max(1, round(_HELD_OUT_SHARE * documents)))
    tuning = set_aside(int(_TUNING_SHARE * documents) if tunes else 0)
    rest = (item for group in order for _, instances in group for item in instances)
    fitted = list({item.key: item for item in rest if dedup_key(item.context) not in seen}.values())
    if tuning and len(fitted) < FEWEST_INSTANCES:
        return split(task, records, seed)
    random.shuffle(fitted)
    return Split(fitted, held_out, tuning)


def _parts(record: Record, longest: int) -> Iterator[Record]:
    """A record cut between sentences. A mention that crosses a cut is left out."""
    if record.excerpt or len(record.text) <= longest:
        yield record
        return
    cuts = [0]
    for start, end in sentences(record.text)[1:]:
        if end - cuts[-1] > longest:
            cuts.append(start)
    spans: list[list[Annotation]] = [[] for _ in cuts]
    cuts.append(len(record.text))
    for span in record.spans or ():
        part = bisect_right(cuts, span.start, hi=len(spans)) - 1
        if span.end <= cuts[part + 1]:
            start, end = span.start - cuts[part], span.end - cuts[part]
            spans[part].append(replace(span, start=start, end=end, fragments=()))
    for start, end, inside in zip(cuts, cuts[1:], spans, strict=False):
        kept = max([len(record.text[start:end].rstrip()), *(span.end for span in inside)])
        yield Record(record.text[start : start + kept], spans=tuple(inside))
