"""Mentions for records that come without them, from a term list or from a spaCy pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.console import say
from sfda_spacy.core.docs import mention_of
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import bounded_vocab, components_of, load_pipeline, task_of
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import Task
from sfda_spacy.core.text import sentences
from sfda_spacy.formats.terms import read_terms
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.mentions import term_mentions

from ..annotate.chunks import chunks

# spaCy's own parser and entity recogniser need about 1 GB for this many characters.
LONGEST_PIECE = 100_000

Finder = Callable[[Sequence[str]], list[tuple[Annotation, ...]]]


def check_mentions(tasks: Sequence[Task], terms: object, pipeline: object) -> None:
    if (terms or pipeline) and not any(task.takes_mentions for task in tasks):
        names = " and the ".join(task.name for task in tasks)
        raise SfdaError(
            f"--terms and --mentions find mentions, which the {names} "
            "task has none of. Leave them out."
        )


def with_some_mentions(
    records: list[Record],
    terms: Path | None,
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
    records: Iterable[Record], *, terms: Path | None = None, pipeline: str | None = None
) -> Iterator[Record]:
    """Fill `spans` where it is None. Records that bring their own mentions keep them."""
    find = mention_finder(terms, pipeline)
    if find is None:
        return iter(records)
    return (record for chunk in chunks(records) for record in fill_mentions(chunk, find))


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


def mention_finder(terms: Path | None, pipeline: str | None) -> Finder | None:
    if terms is not None and pipeline is not None:
        raise SfdaError("--terms and --mentions are two sources of mentions. Pass only one.")
    if terms is not None:
        matcher = TermMatcher(read_terms(terms))
        return lambda texts: [term_mentions(matcher, text, named=False) for text in texts]
    return None if pipeline is None else _EntityFinder(pipeline)


def fill_mentions(records: Sequence[Record], find: Finder) -> list[Record]:
    found = iter(find([record.text for record in records if record.spans is None]))
    return [
        replace(record, spans=next(found)) if record.spans is None else record for record in records
    ]


class _EntityFinder:
    def __init__(self, pipeline: str) -> None:
        self.nlp = load_pipeline(pipeline)

    def __call__(self, texts: Sequence[str]) -> list[tuple[Annotation, ...]]:
        found: list[list[Annotation]] = [[] for _ in texts]
        pieces = (
            (text[start:end], (index, start))
            for index, text in enumerate(texts)
            for start, end in _pieces(text, min(LONGEST_PIECE, self.nlp.max_length))
        )
        with bounded_vocab(self.nlp):
            for doc, (index, start) in self.nlp.pipe(pieces, as_tuples=True):
                found[index].extend(mention_of(ent, start) for ent in doc.ents)
        return [tuple(mentions) for mentions in found]


def _pieces(text: str, limit: int) -> Iterator[tuple[int, int]]:
    start = 0
    for first, last in sentences(text) if len(text) > limit else ():
        if last - start > limit:
            yield start, min(first, start + limit)
            start = first
    yield start, min(len(text), start + limit)
