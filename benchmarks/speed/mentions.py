"""Negation through `nlp.pipe`, beside negspaCy."""

from __future__ import annotations

import gc
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import filter_spans

from sfda_spacy.core.records import Record
from sfda_spacy.formats import read_records
from sfda_spacy.inference import annotate_records

from .timing import seconds

SENTENCES = 400


def beside_negspacy(corpus: Path, pipelines: Mapping[str, Path]) -> list[dict[str, Any]]:
    """The last sentences of the corpus, alone and as long notes."""
    import negspacy.negation  # noqa: F401

    peer, rules = spacy.blank("en"), spacy.blank("en")
    peer.add_pipe("sentencizer")
    peer.add_pipe("negex")
    rules.add_pipe("sfda_negation_cues")
    systems = {
        "negspaCy": partial(_through_docs, peer, "negex"),
        "spaCy alone, with no component": partial(_through_docs, spacy.blank("en"), "negex"),
        "Rules": partial(_through_docs, rules, "is_negated"),
        "Rules, without Docs": lambda notes: list(annotate_records(rules, notes)),
    }
    for name, path in pipelines.items():
        systems[name] = partial(_through_docs, spacy.load(path), "is_negated")
    distinct = {record.text: record for record in read_records(corpus)}
    sentences = list(distinct.values())[-SENTENCES:]
    rows: dict[str, dict[str, Any]] = {name: {"System": name} for name in systems}
    gc.freeze()  # So that the collection between passes is quick.
    for size, title in ((1, "Single sentences"), (200, "Notes of 200")):
        notes = [joined(sentences[at : at + size]) for at in range(0, len(sentences), size)]
        taken = seconds({name: partial(run, notes) for name, run in systems.items()}, passes=21)
        for name, spent in taken.items():
            ratio = taken["negspaCy"] / spent
            rows[name][title] = f"{len(sentences) / spent:,.0f} ({ratio:.2f} ×)"
    return list(rows.values())


def joined(records: Sequence[Record]) -> Record:
    """One note, with a paragraph for each record."""
    spans, length = [], 0
    for record in records:
        spans += [
            replace(span, start=span.start + length, end=span.end + length)
            for span in record.spans or ()
        ]
        length += len(record.text) + 2
    return Record("\n\n".join(record.text for record in records), spans=tuple(spans))


def _through_docs(nlp: Language, extension: str, notes: Sequence[Record]) -> list[bool]:
    def prepared(note: Record) -> Any:
        doc = nlp.make_doc(note.text)
        spans = [
            doc.char_span(span.start, span.end, "PROBLEM", alignment_mode="expand")
            for span in note.spans or ()
        ]
        doc.ents = filter_spans(spans)
        return doc

    return [ent._.get(extension) for doc in nlp.pipe(map(prepared, notes)) for ent in doc.ents]
