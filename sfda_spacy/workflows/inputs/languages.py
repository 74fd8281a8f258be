"""Notes in a language that the pipeline cannot read: a few are counted, and most stop the run."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from sfda_spacy.context.flags import UNKNOWN
from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.language import SAMPLE, Tally
from sfda_spacy.core.records import Record


def readable(
    records: Iterable[Record], languages: Sequence[str], notes: object, terms: object
) -> Iterator[Record]:
    """The records, and an error if most of the first ones are in another language."""
    records = iter(records)
    tally = Tally(languages)
    for record in islice(records, SAMPLE if languages else 0):
        tally.add(record.text)
        yield record
    if (others := tally.others()).total() > tally.notes / 2:
        command = f"{_shown(notes, 'NOTES')} --terms {_shown(terms, 'TERMS')} --output out"
        raise SfdaError(
            f'{notes}: most notes are in another language ("{others.most_common()[0][0]}") than '
            f"the pipeline reads ({', '.join(languages)}), so their negations would be missed. "
            f"To learn it, run: sfda adapt assertion {command}\n"
            "Then pass out/model as the pipeline. `sfda find` also takes your own cues as --rules."
        )
    yield from records


def is_unknown(record: Record) -> bool:
    judged = record.spans or record.events
    return bool(judged and judged[0].attributes.get("status") == UNKNOWN)


def warn_of_unknown(notes: int) -> None:
    if notes:
        warn(
            f"{notes:,} note{'s are' if notes > 1 else ' is'} in a language that the pipeline "
            f'cannot read. The mentions there have the status "{UNKNOWN}".'
        )


def _shown(name: object, otherwise: str) -> str:
    return shlex.quote(str(name)) if isinstance(name, str | Path) else otherwise
