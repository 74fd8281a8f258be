"""`sfda annotate` into a table of a database."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from sfda_spacy.core.records import Record
from sfda_spacy.formats import table_rows

from ..inputs.data import OnError
from ..inputs.destination import Destination
from .annotator import Annotator, counts, report

TABLE = "sfda_annotations"
# Those whose type must not depend on what the first run happens to find.
_COLUMNS = {"id": str, "start": int, "end": int, "negated": bool, "score": float}


def annotate_into(
    destination: Destination, annotator: Annotator, records: Iterable[Record], reject: OnError
) -> int:
    """Write the compact table, in place of earlier rows for the same notes."""
    found: Counter[str] = Counter()
    table = destination.writer(TABLE, _COLUMNS)

    def answered() -> Iterator[Record]:
        for record in annotator.stream(records, reject):
            table.keys.add(table.id_of(record))
            found.update(counts([record]))
            yield record

    answers = answered()
    for finish in annotator.finishers("parquet"):
        answers = map(finish, answers)
    table.write(table_rows(answers, compact=True), "id")
    report(found, annotator.tasks, table)
    return found["records"]
