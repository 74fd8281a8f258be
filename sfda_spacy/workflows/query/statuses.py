"""The accuracy of `status` and the predictive value of "has it", from an audit sheet."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sfda_spacy.context.flags import AFFIRMED, status_of
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.review.figures import (
    Figure,
    Judged,
    Unit,
    agreement,
    figures,
    proportion,
    remarks,
)
from sfda_spacy.evaluation.review.sampling import MENTION, PATIENT

from ..find.patients import find_patient_column, patient_of
from ..inputs.reviews import mention_of


def described(records: Sequence[Record], statuses: Sequence[str], is_whole: bool) -> list[Any]:
    """What a sheet's key keeps of each mention: its concept, and how many affirm it of its patient.

    That number is known only if the records are the whole input.
    """
    mentions = []
    for record in records:
        column = find_patient_column(record) if is_whole else None
        patient = patient_of(record, column) if column else None
        for span in record.spans or ():
            concept = span.extra.get("concept") or span.extra.get("term")
            words = _words(record.text[span.start : span.end])
            mentions.append((concept, None if patient is None else (patient, concept or words)))
    pairs = zip(mentions, statuses, strict=True)
    affirmed = Counter(owner for (_, owner), status in pairs if status in AFFIRMED)
    return [{"concept": name, "of_patient": owner and affirmed[owner]} for name, owner in mentions]


def status_figures(
    rows: Sequence[Any],
    predicted: Sequence[Record],
    answers: Sequence[Mapping[str, str]],
    learnt: int,
) -> dict[str, Any]:
    """`answers` are those to `rows`, and then those to the rows that nobody was sure of."""
    labels = Counter(row["stratum"] for row in rows)
    units = []
    for row, record, given in zip(rows, predicted, answers, strict=False):
        span = mention_of(record)
        concept = row.get("concept") or _words(record.text[span.start : span.end])
        status = span.attributes.get("status") or status_of(span.attributes)
        weight = row["sizes"][row["stratum"]] / labels[row["stratum"]]
        units.append(Unit(MENTION, concept, [Judged(status, given)], weight=weight))
    result = figures(units)
    by_concept = defaultdict(list)
    for row, unit in zip(rows, units, strict=True):
        if unit.mentions[0].status in AFFIRMED:
            count = row.get("of_patient") if row["in_note"][0] in AFFIRMED else None
            by_concept[unit.concept].append((unit, count))
    everything = [pair for some in by_concept.values() for pair in some]
    result["ppv"][PATIENT] = _by_patient(everything)
    for concept, some in by_concept.items():
        result["concepts"][concept][PATIENT] = _by_patient(some)
    caveat = (
        "A sheet shows single mentions, so a figure by patient is a lower bound, and needs a "
        "patient column and the pipeline that drew the sheet. The audit in the page of `sfda find` "
        "measures it directly."
    )
    return result | {
        "agreement": agreement(answers),
        "learnt": learnt,
        "caveats": [caveat, *remarks(answers, learnt)],
        "review": {"random": True, "rows": len(answers)},
    }


def _by_patient(sample: Sequence[tuple[Unit, int | None]]) -> Figure | None:
    """A patient whose sampled mention is wrong may have another that is right.

    The figure and its lower end suppose that none has, and the upper end that all who could have.
    """
    known = [(bool(unit.has_it()), unit.weight / count, count) for unit, count in sample if count]
    least = proportion([(has_it, weight) for has_it, weight, _ in known])
    most = proportion([(has_it or count > 1, weight) for has_it, weight, count in known])
    if least is None or most is None or len(known) < len(sample):
        return None
    return least | {"interval": [least["interval"][0], most["interval"][1]]}


def _words(mention: str) -> str:
    return " ".join(mention.casefold().split())
