"""The table that `sfda terms` writes: the user's rows as they were, and then the proposals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sfda_spacy.core.records import Term
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.terms import SYSTEM_COLUMNS, ReadRow

from .phrases import Site, Use, concept_of
from .proposals import Proposal

REPORTED = ("notes", "score", "reason", "example")
# The columns that the reader of term lists knows, under each of the names that it knows them by.
_READ = {
    "term": ("term",),
    "concept": ("concept", "concepts", "conceptname"),
    "concept_id": ("conceptid",),
    "keep": ("keep",),
    "exact": ("exact",),
    "unless": ("unless",),
}

Cells = dict[str, Any]


class Remark(NamedTuple):
    """What the notes show about one of the user's terms."""

    uses: Sequence[Use]
    reason: str = ""
    unless: tuple[str, ...] = ()


class TermTable:
    def __init__(self, rows: Sequence[ReadRow]) -> None:
        self.terms = [term for _, terms in rows for term in terms]
        names = list(dict.fromkeys(name for cells, _ in rows for name in cells))
        self._was_ours = {"keep", *REPORTED} <= set(names)
        # Sheets of one workbook may spell a column in two ways, and the user may have "notes" too.
        self._column = {
            role: next((names[at] for at in columns.among(names, known)), role)
            for role, known in _READ.items()
        }
        renamed = {
            name: self._column[role]
            for role, known in _READ.items()
            for name in names
            if columns.key(name) == columns.key(self._column[role])
        }
        if not self._was_ours:
            clashes = (name for name in names if name.lower() in REPORTED)
            renamed |= {name: columns.free_name(name, names) for name in clashes}
        self._rows = [
            ({renamed.get(name, name): cell for name, cell in cells.items()}, terms)
            for cells, terms in rows
        ]

    def refused(self) -> list[Term]:
        """The terms of the rows whose `keep` is no."""
        term, concept = self._column["term"], self._column["concept"]
        rows = (cells for cells, terms in self._rows if not terms and cells.get(term))
        return [Term(cells[term], cells.get(concept, "")) for cells in rows]

    def with_proposals(
        self, proposals: Sequence[Proposal], remarks: Mapping[Term, Remark], site: Site
    ) -> tuple[list[Cells], list[str]]:
        """The rows, and the names of their columns."""
        rows = [self._own(cells, terms, remarks, site) for cells, terms in self._rows]
        own = {concept_of(term): cells for cells, terms in reversed(self._rows) for term in terms}
        rows += [
            self._id_in(own.get(one.concept, {})) | self._proposed(one, site) for one in proposals
        ]
        first = [self._column[role] for role in ("term", "concept", "keep")]
        names = list(dict.fromkeys([*first, *REPORTED, *(name for row in rows for name in row)]))
        return [{name: row.get(name) for name in names} for row in rows], names

    def _own(
        self, cells: Cells, terms: Sequence[Term], remarks: Mapping[Term, Remark], site: Site
    ) -> Cells:
        keep, unless = self._column["keep"], self._column["unless"]
        row = cells | {keep: cells.get(keep) or "yes"}
        if not (own := [remarks[term] for term in terms if term in remarks]):
            return row
        uses = [use for remark in own for use in remark.uses]
        row["notes"] = len({use.note for use in uses})
        row["example"] = site.example(uses[0]) if uses else None
        # Of a row with several terms, it is enough that one is found.
        reasons = [remark.reason for remark in own if remark.reason and (remark.uses or not uses)]
        row["reason"] = next(iter(reasons), row.get("reason") or "your term")
        if len(own) == 1 and own[0].unless and not row.get(unless):
            row[unless] = "; ".join(own[0].unless)
        return row

    def _id_in(self, cells: Cells) -> Cells:
        """A row's id, with the cells that say which vocabulary it is from."""
        names = list(cells)
        found = columns.among(names, ("conceptid", "conceptcode", *SYSTEM_COLUMNS))
        return {names[at]: cells[names[at]] for at in found if cells[names[at]]}

    def _proposed(self, proposal: Proposal, site: Site) -> Cells:
        cells = {"term": proposal.text, "concept": proposal.concept}
        cells["keep"] = "yes" if proposal.is_sure else "no"
        cells |= {"unless": "; ".join(proposal.unless)} if proposal.unless else {}
        return {self._column[role]: cell for role, cell in cells.items()} | {
            "notes": len(proposal.notes),
            "score": round(proposal.score, 2),
            "reason": proposal.reason,
            "example": site.example(proposal.uses[len(proposal.uses) // 2]),
        }
