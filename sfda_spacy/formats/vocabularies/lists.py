"""A list of concept ids, however it is laid out, as a table of terms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.formats.fields import columns

from .layouts import ICD_CODES
from .tables import TITLE_ROWS

ID_COLUMNS = ("conceptid", "conceptids", "cui", "id", "ids", *ICD_CODES)
_NAMES = ("concept", "conceptname", "name", "description")
_ID = r"(?:[A-Za-z]{0,2}\d[\w.]*|[A-Za-z]+[:_]\w*\d\w*)[-*]?"
_ID_AND_NAME = re.compile(rf"(?:[-*•] |\d{{1,2}}[.)] )?(!? ?{_ID})(?:[\s,;:|#!-]*[\s,;:|](.*))?")
_SEVERAL_IDS = re.compile(rf"!?{_ID}(?:[\s,;|]+!?{_ID})*[,;]?")
# "2 week wait" is a term.
_SHORTEST_NUMBER = 3

ListRow = tuple[Place, Sequence[str]]


def as_table(
    rows: Sequence[ListRow], term_columns: Sequence[str]
) -> tuple[list[ListRow], set[str]]:
    """Rows under a header with `term`, where an id stands in for a missing term, and those ids."""
    top = next(
        (
            at
            for at, (_, names) in enumerate(rows[:TITLE_ROWS])
            if columns.among(names, (*ID_COLUMNS, *term_columns))
        ),
        None,
    )
    if top is None:
        body = [(place, {"term": " ".join(cells).strip()}) for place, cells in rows]
    else:
        header = _header(rows[top][1], term_columns)
        body = []
        for place, cells in rows[top + 1 :]:
            if len(header) > 1 and any(cells[len(header) :]):
                raise SfdaError(f"{place}: more cells than the header. Quote a name with a comma.")
            cells = cells if len(header) > 1 else [" ".join(cells).strip()]
            body.append((place, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))))
    ids: set[str] = set()
    read = [(place, one) for place, row in body for one in _with_ids(row, place, ids)]
    names = list(dict.fromkeys(["term", "concept", *(name for _, row in read for name in row)]))
    table = [(place, [row.get(name, "") for name in names]) for place, row in read]
    return [(Place("terms"), names), *table], ids


def _header(cells: Sequence[str], term_columns: Sequence[str]) -> list[str]:
    names = list(cells)
    for ours, theirs in (("concept_id", ID_COLUMNS), ("concept", _NAMES), ("term", term_columns)):
        for at in columns.among(names, *([one] for one in theirs))[:1]:
            # Beside a term, a bare `id` numbers the rows.
            if not (columns.key(names[at]) == "id" and columns.among(cells, ["term", "terms"])):
                names[at] = ours
    return names


def _with_ids(row: dict[str, str], place: Place, ids: set[str]) -> Iterator[dict[str, str]]:
    # The columns of a concept set from ATLAS.
    flags = {columns.key(name): cell.lower() for name, cell in row.items()}
    if flags.get("descendants") in ("false", "no"):
        raise SfdaError(f"{place}: descendants are always taken. Exclude those not wanted.")
    mark = "!" * (flags.get("exclude") in ("true", "yes"))
    written = row.get("concept_id", row.get("term", ""))
    if row.get("term") and "concept_id" in row:
        yield row
    elif _SEVERAL_IDS.fullmatch(written) or (
        written and "concept_id" in row and " " not in written
    ):
        for id in re.findall(r"[^\s,;|]+", written):
            ids.add(id.lstrip("!").rstrip("."))
            yield row | {"term": mark + id.rstrip("."), "concept_id": ""}
    elif (found := _ID_AND_NAME.fullmatch(written)) and len(found[1]) >= _SHORTEST_NUMBER:
        ids.add(found[1].lstrip("! "))
        yield row | {"term": found[1], "concept": row.get("concept") or found[2] or ""}
    else:
        yield row | {"term": written}
