"""Mentions to fit a negation model on, for jobs that can make do with guessed ones."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.console import say
from sfda_spacy.core.records import Record

from .mentions import with_mentions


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
