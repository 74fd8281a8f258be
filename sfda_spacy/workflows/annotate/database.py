"""`sfda annotate` into a table of a database."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sfda_spacy.core.records import Record
from sfda_spacy.core.task import declared_layers
from sfda_spacy.formats import table_rows
from sfda_spacy.formats.files.targets import Spool
from sfda_spacy.formats.tabular.results import KIND, SPAN_PREFIX, kind_of
from sfda_spacy.quantities.mentions import VALUE_COLUMNS

from ..inputs.data import OnError
from ..inputs.destination import Destination, EarlierRuns, spooling
from .annotator import Annotator, counts, report

if TYPE_CHECKING:
    from sfda_spacy.formats.sql.writing import Cells

TABLE = "sfda_annotations"
# Those whose type must not depend on what the first run happens to find.
_COLUMNS = {"id": str, "start": int, "end": int, "negated": bool, "score": float}
_MENTIONS = ("mention", "excerpt")
_CONCEPT = f"{SPAN_PREFIX}concept"


def annotate_into(
    destination: Destination,
    earlier: EarlierRuns,
    annotator: Annotator,
    records: Iterable[Record],
    reject: OnError,
) -> int:
    """Write the compact table, in place of earlier rows that this run has worked out again.

    For the notes that it answered, those are the mentions that it looked for, and all other rows of
    the layers that its pipeline gives.
    """
    found: Counter[str] = Counter()
    values = {SPAN_PREFIX + name: kind for name, kind in VALUE_COLUMNS.items()}
    table = destination.writer(TABLE, _COLUMNS | values, list(_COLUMNS))
    earlier.into(table)
    matcher = annotator.sources.term_matcher
    subjects = {term.concept for term in matcher.terms if not term.excluded} if matcher else set()
    kinds: set[str | None] = {None}

    def answered(keys: Spool) -> Iterator[Record]:
        for record in annotator.stream(records, reject):
            keys.add(table.id_of(record))
            found.update(counts([record]))
            yield record

    def rows(keys: Spool) -> Iterator[Cells]:
        answers = answered(keys)
        for finish in annotator.finishers("parquet"):
            answers = map(finish, answers)
        for row in table_rows(answers, compact=True):
            if row.get(KIND) in _MENTIONS:
                subjects.add(_subject(row))
            kinds.add(row.get(KIND))
            yield row
        # A layer that was once found in a note may be empty now, and the other way round.
        for layer in declared_layers():
            if kinds & (both := {kind_of(layer.name, True), kind_of(layer.name, False)}):
                kinds.update(both)

    def is_redone(row: Cells) -> bool:
        if row.get(KIND) not in _MENTIONS:
            return row.get(KIND) in kinds
        if _subject(row) in subjects:
            return True
        words = row["mention"] or ""
        matches = matcher.find(words) if matcher and not row.get(_CONCEPT) else ()
        return any(match.end - match.start == len(words) for match in matches)

    with spooling() as keys:
        table.write(rows(keys), "id", keys, is_redone, earlier.settle)
    report(found, annotator.tasks, table)
    return found["records"]


def _subject(row: Cells) -> str:
    return row.get(_CONCEPT) or " ".join((row["mention"] or "").casefold().split())
