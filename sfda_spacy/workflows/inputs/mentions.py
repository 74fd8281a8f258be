"""Mentions for records that come without them, from a term list or from a spaCy pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.language import Language

from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import components_of, task_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Task
from sfda_spacy.formats.terms import TermSource
from sfda_spacy.inference import Chain, Sources


def check_mentions(tasks: Sequence[Task], terms: object, pipeline: object) -> None:
    if (terms or pipeline) and not any(task.takes_mentions for task in tasks):
        names = " and the ".join(task.name for task in tasks)
        raise SfdaError(
            f"--terms and --mentions find mentions, which the {names} "
            "task has none of. Leave them out."
        )


def with_some_mentions(
    records: list[Record],
    terms: TermSource,
    pipeline: str | None,
    find: Callable[[list[Record]], list[Record]] | None = None,
) -> list[Record]:
    """From the first that has any: the input, `terms` or `pipeline`, `find`, and content words."""
    if terms or pipeline or any(record.spans for record in records):
        return list(with_mentions(records, terms=terms, pipeline=pipeline))
    found = find(records) if find else []
    if any(record.spans for record in found):
        return found
    say(
        "The input has no mentions, so candidate mentions are found from its content words. "
        "Pass --terms or --mentions to fit on the mentions that you will really use."
    )
    return [replace(record, spans=candidate_mentions(record.text)) for record in records]


def with_mentions(
    records: Iterable[Record], *, terms: TermSource = None, pipeline: str | None = None
) -> Iterator[Record]:
    """Fill `spans` where it is None. Records that bring their own mentions keep them."""
    return Chain([Sources(terms=terms, mentions=pipeline).mentions()]).stream(records)


def mention_pipes(nlp: Language, task: Task) -> list[str]:
    """The components that can find a task's mentions: the user's, and taggers that it reads."""
    groups = components_of(nlp)[task.name].span_groups
    return [
        name
        for name, pipe in nlp.pipeline
        if (own := task_of(pipe)) is None
        or "doc.ents" in nlp.get_pipe_meta(name).assigns
        or (not own.layer.given and own.layer.group in groups)
    ]
