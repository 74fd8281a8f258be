"""`sfda compress`: the same pipeline with a faster model."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..adaptation.compressing import FEWEST_INSTANCES, OWN_CHARACTERS, compress_model, within
from ..console import say, warn
from ..docs import TASK_OF_FACTORY, components_of, mentions_in
from ..errors import SfdaError, suggest
from ..formats import ReadOptions, read_records
from ..models.gate import Gated
from ..storage import output_path
from ..tasks.candidates import candidate_mentions
from ..types import Annotation, Record
from .compress_agreement import Agreement, agreement
from .compress_split import Split, split
from .environment import load_pipeline, pipeline_folder, prepare
from .mentions import with_mentions
from .rejects import rejects
from .sampling import sample_records

METHODS = ("int8", "student")
_SAMPLED_CHARACTERS = 2_000_000


def compress(
    pipeline: str | Path,
    text: str | Path,
    output: str | Path,
    *,
    method: str,
    seed: int = 0,
    terms: Path | None = None,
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
    prepare(gpu_id, code)
    named = [pipeline_folder(pipeline), text, terms, mentions, code]
    inputs = [Path(item) for item in named if item is not None]
    with (
        output_path(output, force=force, inputs=inputs) as folder,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        # No text goes through this object, so the vocabulary that it saves gains no word.
        nlp = load_pipeline(pipeline)
        components = _compressible(nlp, pipeline)
        if "negation" not in components and (terms or mentions):
            raise SfdaError(f"--terms and --mentions are for negation, which {pipeline} lacks.")
        task = next(iter(components)) if len(components) == 1 else None
        read = read_records(text, reading, task=task, on_error=reject)
        records, _ = sample_records(read, _SAMPLED_CHARACTERS, seed)
        if not any(record.text.strip() for record in records):
            raise SfdaError(f"{text}: every note is empty, so there is no text to fit on.")
        if "negation" in components:
            records = _with_mentions(records, terms, mentions, nlp, pipeline)
        splits = {name: split(part.task, records, seed) for name, part in components.items()}
        for name, parts in splits.items():
            _check_size(name, parts, text)
        results = [_swap(components[name], parts, method, seed) for name, parts in splits.items()]
        nlp.to_disk(folder)
    say(f"Saved the pipeline in {output}.")
    return results


def _compressible(nlp: Language, name: str | Path) -> dict[str, Any]:
    components = components_of(nlp)
    kinds = {task: c.labeller.model.kind for task, c in components.items() if c.labeller.model}
    if chosen := {task: components[task] for task, kind in kinds.items() if kind == "transformer"}:
        return chosen
    if kinds:
        raise SfdaError(f"{name} is already compressed. Compress the pipeline it was made from.")
    if components:
        raise SfdaError(
            f"{name} has rules alone and no model, so nothing can be compressed. Use it as it is."
        )
    raise SfdaError(
        f"{name} has no sfda_negation or sfda_time component, so there is nothing to compress. "
        'Pass the "model" folder that `sfda adapt` wrote.'
    )


def _with_mentions(
    records: list[Record], terms: Path | None, mentions: str | None, nlp: Language, name: str | Path
) -> list[Record]:
    if terms or mentions or any(record.spans for record in records):
        return list(with_mentions(records, terms=terms, pipeline=mentions))
    others = [p for p in nlp.pipe_names if nlp.get_pipe_meta(p).factory not in TASK_OF_FACTORY]
    if others:
        groups = components_of(nlp)["negation"].span_groups
        found = _found_by(load_pipeline(name), others, groups, records)
        if any(record.spans for record in found):
            return found
    say(
        "The input has no mentions, so candidate mentions are found from its content words. "
        "Pass --terms or --mentions to fit on the mentions that you will really use."
    )
    return [replace(record, spans=candidate_mentions(record.text)) for record in records]


def _found_by(
    nlp: Language, pipes: list[str], groups: list[str], records: list[Record]
) -> list[Record]:
    nlp.select_pipes(enable=pipes)
    docs = nlp.pipe(record.text[: nlp.max_length] for record in records)
    return [
        replace(record, spans=tuple(Annotation(*span) for span in spans if span[0] < span[1]))
        for record, doc in zip(records, docs, strict=True)
        for spans in [sorted({(s.start_char, s.end_char) for s in mentions_in(doc, groups)})]
    ]


def _check_size(task: str, parts: Split, text: str | Path) -> None:
    items = "mentions" if task == "negation" else "sentences"
    if not parts.fitted:
        raise SfdaError(
            f"{text}: has too few distinct {items} to fit on some and measure on others. "
            "Pass a few hundred notes or more."
        )
    if len(parts.fitted) < FEWEST_INSTANCES:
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
    if isinstance(labeller.model, Gated):
        say(
            f"The gate learnt {len(labeller.model.gate.learnt)} words beyond the rules'. They are "
            f"listed for review in {component.name}/model/gate.json."
        )
    elif len(own) >= FEWEST_INSTANCES:
        say("No words tell where this model finds something, so the pipeline has no gate.")
    result = agreement(task.name, original, labeller.label(parts.held_out))
    for message in result.warnings():
        warn(message)
    return result
