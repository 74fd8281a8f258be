"""HL7 v2 as versions of notes: one for each report of an ORU, or for the document of an MDM."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.notes.documents import iso_time, with_patient
from sfda_spacy.formats.notes.identifiers import Identifier, merged, shared
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.formats.versions import Entry, Lookup, Version, WithCopies

from .content import WITHDRAWN, content_of
from .messages import Message, Report, messages_in

# Where a report's own segment may hold its date, the best place first.
_DATES = {"OBR": (7, 22), "TXA": (4, 6)}
_UNSIGNED = {"P", "R", "S", "I", "O"}
_ADDENDUM = re.compile(r"\W*(?:\w+ )?addend", re.IGNORECASE)
_ORIGINAL = re.compile(r"(?im)^\W*(?:original|initial|previous) report\W*$")
# An addendum that has this share of a report's pairs of words holds that report too.
_REPEATED = 0.9


def read(source: Source, request: Request) -> Iterator[Entry]:
    empty = 0
    for message in messages_in(source, request.options.encoding):
        if isinstance(message, RecordError):
            yield message
            continue
        sent: Counter[Hashable] = Counter()
        versions = [one for report in message.reports() for one in _versions(message, report, sent)]
        merges = [Version(None, shares=merged(*pair)) for pair in message.merges()]
        empty += not (merges or any(one.note or one.replaces or one.withdraws for one in versions))
        yield from (*versions, *merges)
    if empty:
        warn(f"{source.name}: left out {empty:,} messages with no text in an OBX segment.")


def _versions(message: Message, report: Report, sent: Counter[Hashable]) -> Iterator[Version]:
    head, kind = report.head, report.head[0] if report.head else ""
    statuses = {message.first(one, 11).upper() for one, _ in report.groups if one}
    content = content_of(message, report)
    # The comments on a report go with its last line.
    text = "" if statuses and statuses <= WITHDRAWN else "\n".join(content.lines)
    is_addendum = "B" in statuses or bool(_ADDENDUM.match(content.narrative))
    has_content = bool(text.strip() or content.errors)
    if kind == "TXA":
        version = _document(message, report, statuses, is_addendum, has_content)
    else:
        version = _order(message, report, statuses, is_addendum, sent)
    if not (has_content or version.withdrawn or statuses & WITHDRAWN):
        # A change of status that does not repeat the text leaves the earlier text standing.
        yield replace(version, replaces=()) if kind == "TXA" else Version(None)
        return
    id = message.code(head, 12) if kind == "TXA" else message.first(head, 3, 2)
    id = id or message.first(message.header, 10)
    date = message.first(head, *_DATES.get(kind, ())) or message.first(message.header, 7)
    draft = _Draft(Record(text, id or None, place=message.place), report.patient, iso_time(date))
    draft.version, draft.copies, draft.is_document = version, content.copies, kind == "TXA"
    shares = {**version.shares, **shared(report.patient)}
    if version.names and kind == "OBR":
        draft.tests = "results", version.names[0]
        draft.updated = frozenset(() if content.narrative else content.results)
        if version.rank[0] and (content.results or version.withdrawn):
            shares[draft.tests] = version.rank, None if version.withdrawn else content.results
        # One number may also cover several panels of a laboratory, which correct only themselves.
        if content.narrative or not content.results:
            number = message.first(head, 3, 2) or message.first(report.order, 3, 2)
            draft.orders = [("sent", number, one) for one in report.patient or [Identifier("")]]
            draft.service = message.code(head, 4), message.first(head, 26)
            is_correction = version.rank[2] and not version.withdrawn
            summary = _Sent(is_correction, version.rank, draft.service, text if is_addendum else "")
            shares |= dict.fromkeys(draft.orders, summary)
    else:
        draft.orders = [("sent", name) for name in version.names]
        shares |= dict.fromkeys(draft.orders, _Sent(False, version.rank, None, text * is_addendum))
    if text.strip() or not content.errors:
        yield replace(version, note=draft if report.groups else None, shares=shares)
        # The report's own attachment must not take its place.
        version = replace(version, replaces=(), withdraws=())
    if content.errors:
        yield replace(version, note=replace(draft, note=content.errors[0]), shares=shares)


def _order(
    message: Message, report: Report, statuses: set[str], is_addendum: bool, sent: Counter[Hashable]
) -> Version:
    """A final report replaces a preliminary one, but never a correction."""
    head, order = report.head, report.order
    status = message.first(head, 25).upper()
    cancelled = status in WITHDRAWN or bool(
        {message.first(order, 1), message.first(order, 5)} & {"CA", "OC", "CR"}
    )
    withdraws_all = cancelled or bool(statuses and statuses <= WITHDRAWN)
    is_correction = not withdraws_all and (
        status in ("C", "M") or bool(statuses & {"C", "A", "D", "W"})
    )
    is_unsigned = status in _UNSIGNED or (
        "F" not in {status, *statuses} and bool(statuses & _UNSIGNED)
    )
    is_change = withdraws_all or is_correction
    rank = (is_change or not is_unsigned, message.moment(head, 22), is_change, message.moment())
    filler = message.first(head, 3) or message.first(order, 3)
    placer = message.first(head, 2) or message.first(order, 2)
    if not (filler or placer):
        return Version(None, rank=rank, withdrawn=cancelled)
    # One order may have several services, and a message may report on one more than once.
    service = message.code(head, 4), message.first(head, 26)
    sent[seen := (filler, placer, service, *report.patient)] += 1
    part = (*service, sent[seen], is_addendum and message.moment())
    numbers = [("filler", filler)] * bool(filler) + [("placer", placer)] * bool(placer)
    patients = report.patient or [Identifier("")]
    own = [("hl7", numbers[0], patient, part) for patient in patients]
    whole = [("hl7", number, patient) for number in numbers for patient in patients]
    others = [(*name, part) for name in whole]
    # A correction may also be one of the patient.
    moved = (
        "hl7",
        numbers[0],
        part,
        message.first(message.header, 3),
        message.first(message.header, 4),
    )
    uncorrected = [("uncorrected", name) for name in others]
    # An early report may have only the number that the order was placed with.
    placed = [("placed", placer, patient, part) for patient in patients if placer]
    addenda = [("addenda", numbers[0], patient, service) for patient in patients]
    names: list[Hashable] = [*others, *whole, moved, *(addenda if is_addendum else ())]
    names += [] if is_correction else uncorrected if filler else [*uncorrected, *placed]
    replaces: Sequence[Hashable] = uncorrected[: len(own)]
    withdraws: Sequence[Hashable] = ()
    if withdraws_all:
        replaces = [*own, *addenda] if service[0] else whole[: len(own)]
    elif is_correction:
        replaces, withdraws = own if statuses & WITHDRAWN else [*own, moved], replaces
    if is_addendum and is_correction:
        # Only a later correction of the whole report takes this one's place.
        names += [("hl7", numbers[0], patient, (*part[:-1], False)) for patient in patients]
    return Version(None, tuple(names), rank, (*replaces, *placed), tuple(withdraws), cancelled)


def _document(
    message: Message, report: Report, statuses: set[str], is_addendum: bool, has_content: bool
) -> Version:
    """TXA-13 names the document that is replaced, unless any message calls this an addendum."""
    head, event = report.head, message.event
    patients = report.patient or [Identifier("")]
    own, parent = (
        tuple(("hl7 document", id, one) for one in patients if (id := message.code(head, number)))
        for number in (12, 13)
    )
    if event == "T11" or message.first(head, 19).upper() in ("CA", "OB"):
        return Version(None, withdraws=own, withdrawn=True)
    is_signed = message.first(head, 17).upper() in ("AU", "LA")
    is_change = event in ("T07", "T08", "T09", "T10") or bool(statuses & {"C", *WITHDRAWN})
    rank = (message.moment(), is_change, is_signed)
    parent = () if parent == own else parent
    if event in ("T09", "T10"):
        return Version(None, own, rank, own, parent)
    named = (part.lower() for part in message.values(head, 2)[0])
    if is_addendum or event in ("T05", "T06") or any(re.search(r"^ad$|addend", n) for n in named):
        # An addendum that has its parent's number must not take its place.
        is_apart = bool(parent) or not (event in ("T05", "T06") or is_addendum)
        shares: dict[Hashable, bool] = {("addendum", name): True for name in own}
        return Version(None, own, rank, own if is_apart else (), shares=shares)
    parent = parent if has_content else ()
    children: dict[Hashable, Any] = {("child", one): own for one in parent}
    # A later message about an addendum names its parent too, and need not say what it is.
    succeeds = parent if event in ("T01", "T02") else ()
    return Version(None, own, rank, own, shares=children, succeeds=succeeds)


class _Sent(NamedTuple):
    """What a report tells the others of its order. `addendum` is its text, if it is one."""

    is_correction: bool
    rank: tuple[Any, ...]
    service: Hashable
    addendum: str


@dataclass
class _Draft:
    """A report, with the names under which it looks up what the input's other messages said."""

    note: Item
    patient: list[Identifier]
    date: str | None
    version: Version = Version(None)
    copies: int = 0
    is_document: bool = False
    tests: Hashable = None
    updated: frozenset[Hashable] = frozenset()
    orders: Sequence[Hashable] = ()
    service: Hashable = None

    def __call__(self, lookup: Lookup, request: Request) -> Item | WithCopies | None:
        sent = sorted({one for order in self.orders for one in lookup(order)})
        if self._has_successor(lookup) or self._is_renamed(sent):
            return None
        if isinstance(self.note, RecordError):
            return self.note
        text = "\n".join([*self._other_results(lookup), *filter(None, [self.note.text])])
        later = (
            one for one in sent if one.service == self.service and one.rank > self.version.rank
        )
        if not text.strip() or any(_repeats(one.addendum, text) for one in later if one.addendum):
            return None
        note = with_patient(replace(self.note, text=text), self.patient, self.date, lookup, request)
        return WithCopies(note, self.copies)

    def _has_successor(self, lookup: Lookup) -> bool:
        names = self.version.names if self.is_document else ()
        children = (child for name in names for child in lookup(("child", name)))
        return any(not any(lookup(("addendum", name)) for name in child) for child in children)

    def _is_renamed(self, sent: list[_Sent]) -> bool:
        """A correction for a service that was never reported is one of the order's only report."""
        reported: set[Hashable] = set()
        for one in sent:
            is_new = one.is_correction and one.service not in reported and not one.addendum
            if is_new and len(reported) == 1:
                (former,) = reported
                if not any(
                    x.service == former and x.is_correction and x.rank >= one.rank for x in sent
                ):
                    if former == self.service:
                        return True
                    reported.clear()
            reported.add(one.service)
        return False

    def _other_results(self, lookup: Lookup) -> list[str]:
        """A laboratory may send only the results that changed, so the other final ones stay."""
        earlier: dict[Hashable, list[str]] = {}
        for _, results in sorted(
            lookup(self.tests) if self.updated else (), key=lambda one: one[0]
        ):
            earlier = {} if results is None else earlier | results
        return [
            line for test, lines in earlier.items() if test not in self.updated for line in lines
        ]


def _repeats(addendum: str, report: str) -> bool:
    if _ORIGINAL.search(addendum) and not _ADDENDUM.match(report):
        return True
    new, old = (set(pairwise(text.lower().split())) for text in (addendum, report))
    return bool(old) and len(new & old) >= _REPEATED * len(old)
