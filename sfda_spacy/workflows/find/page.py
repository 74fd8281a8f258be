"""The page on which a person reviews what `find` found. Its size does not grow with the input.

Which rows it holds depends on all of them, so they wait on disk and are read a second time.
"""

from __future__ import annotations

import base64
import hashlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.context.flags import AFFIRMED, MEANINGS, RANKED, STATUSES, UNKNOWN
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.files.targets import Spool
from sfda_spacy.reporting.templating import environment

from .mentions import MentionRow
from .summary import patient_cell

MOST_CONCEPTS, MOST_ROWS, MOST_TO_CORRECT = 1000, 10_000, 300
# Past the page's limit, each concept and status still gets a few rows.
_FEWEST_IN_GROUP = 2
# The rows that those to correct are chosen from. Each is compared with all the others.
_POOL = 3000
# Rules can be sure and wrong, so every row weighs so much beside its flag and its doubt.
_BLIND = 0.05
# A long note is cut into blocks, and a row gets so many on each side of its own. `evaluate` runs
# the pipeline on the text of an audit's row, so that needs more, within what an Excel cell holds.
_BLOCK, _BLOCKS_AROUND, _BLOCKS_IN_AUDIT = 1000, 2, 12
_COPIED = ("note_id", "date", "concept", "status", "start", "end", "section", "cue", "score")

Numbers = NDArray[np.integer]


@dataclass
class Census:
    """Four numbers for every mention, and a digest of them all."""

    concepts: dict[str, int] = field(default_factory=dict)
    patients: dict[str, int] = field(default_factory=dict)
    notes: int = 0
    last_note: tuple[str, str] | None = None
    numbers: array[int] = field(default_factory=lambda: array("i"))
    digest: Any = field(default_factory=hashlib.sha256)

    def add(self, row: Mapping[str, Any]) -> None:
        patient = row["patient"]
        self.numbers.append(self.concepts.setdefault(row["concept"], len(self.concepts)))
        self.numbers.append(RANKED.index(row["status"]))
        self.numbers.append(
            self.patients.setdefault(patient, len(self.patients)) if patient else -1
        )
        self.notes += self.last_note != (patient, row["note_id"])
        self.last_note = patient, row["note_id"]
        self.numbers.append(self.notes - 1)
        self.digest.update(ascii(row).encode())

    def columns(self) -> Numbers:
        """Each mention's concept, status, patient and note."""
        return np.asarray(self.numbers).reshape(-1, 4).T

    def counts(self, unit: str) -> Numbers:
        """By concept and status. A note or a patient has the first status of its mentions."""
        concepts, statuses, patients, notes = self.columns()
        owners = {"mention": np.arange(len(notes)), "note": notes, "patient": patients}[unit]
        order = np.argsort(statuses, kind="stable")
        order = order[owners[order] >= 0]
        pairs = owners[order].astype(np.int64) * len(self.concepts) + concepts[order]
        firsts = order[np.unique(pairs, return_index=True)[1]]
        table = np.zeros((len(self.concepts), len(RANKED)), dtype=np.int64)
        np.add.at(table, (concepts[firsts], statuses[firsts]), 1)
        return table


def write_page(notes: Iterable[tuple[Record, Iterable[MentionRow]]], per: str, path: Path) -> int:
    """Write the page, and return the number of rows that a table by `per` would have."""
    census = Census()
    with path.open("wb") as file, Spool(file) as spool:
        for record, found in notes:
            rows = list(_rows(record, found))
            spool.add((record.text, rows))
            census.digest.update(record.text.encode(errors="replace"))
            for row in rows:
                census.add(row)
        totals = census.counts("mention").sum(axis=1)
        ranked = sorted(census.concepts, key=lambda name: (-totals[census.concepts[name]], name))
        page = _render(census, ranked, per, _contents(census, ranked[:MOST_CONCEPTS], spool))
        # JSON input can hold half of a surrogate pair, which UTF-8 has no bytes for.
        file.write(page.encode(errors="replace"))
    return int(census.counts(per).sum())


def _rows(record: Record, found: Iterable[MentionRow]) -> Iterator[dict[str, Any]]:
    """`at` has the offsets in the note's plain text: sentence, mention, and the ends of both."""
    for span, row in zip(record.spans or (), found, strict=True):
        left = span.start - row["start_in_sentence"]
        yield {name: row[name] for name in _COPIED} | {
            "patient": as_string(next(iter(patient_cell(row).values()), None)),
            "written": f"on {record.written or 'no date'}{', day first' * record.day_first}",
            "at": [left, span.start, span.end, left + len(row["sentence"])],
        }


def _contents(census: Census, shown: Sequence[str], spool: Spool) -> dict[str, Any]:
    """The rows, their texts and the two queues. The same findings always give the same audit."""
    from sfda_spacy.evaluation.review.sampling import draw_audit

    name = census.digest.hexdigest()[:12]
    concepts, statuses, patients, _ = census.columns()
    affirmed = np.isin(statuses, [RANKED.index(status) for status in AFFIRMED])
    # Drawn first, and from all mentions, so that nothing else on the page bears on it.
    draws = draw_audit(name, concepts, patients, affirmed, int(name, 16))
    audited = {mention for _, mentions in draws for mention in mentions}

    shuffled = np.random.default_rng(0).permutation(len(concepts))
    sample = shuffled[:MOST_ROWS].tolist()
    chosen = {*sample, *audited}
    left = shuffled[np.isin(concepts[shuffled], [census.concepts[one] for one in shown])]
    for _ in range(_FEWEST_IN_GROUP):
        firsts = np.unique(concepts[left] * len(RANKED) + statuses[left], return_index=True)[1]
        chosen.update(left[firsts].tolist())
        left = np.delete(left, firsts)

    rows: list[dict[str, Any]] = []
    texts: dict[str, int] = {}
    places: dict[int, int] = {}
    numbers = count()
    for text, own in spool:
        for row, number in zip(own, numbers, strict=False):
            if number in chosen:
                places[number] = len(rows)
                blocks = _BLOCKS_IN_AUDIT if number in audited else _BLOCKS_AROUND
                rows.append(_with_text(row, text, blocks, texts))
    pool = [places[number] for number in sample[:_POOL] if number not in audited]
    return {
        "name": name,
        "rows": rows,
        "texts": list(texts),
        "audit": [{"key": one.key, "rows": [places[n] for n in own]} for one, own in draws],
        "correct": _worth_correcting(pool, rows, list(texts)),
    }


def _with_text(
    row: dict[str, Any], text: str, blocks: int, texts: dict[str, int]
) -> dict[str, Any]:
    """Rows of one note share its text, or the same blocks of a long one."""
    start = max(0, row["at"][0] // _BLOCK - blocks) * _BLOCK
    end = (row["at"][-1] // _BLOCK + blocks + 1) * _BLOCK
    if len(text) <= (2 * blocks + 1) * _BLOCK:
        start, end = 0, len(text)
    return row | {
        "text": texts.setdefault(text[start:end], len(texts)),
        "at": [offset - start for offset in row["at"]],
        "cut": start > 0 or end < len(text),
    }


def _worth_correcting(
    pool: Sequence[int], rows: Sequence[Mapping[str, Any]], texts: Sequence[str]
) -> list[int]:
    """First the rows whose labels would teach most, as in `sfda query`."""
    from sfda_spacy.adaptation.criteria.domains import unlike
    from sfda_spacy.adaptation.criteria.wordings import error_weights, most_telling
    from sfda_spacy.rules.induced.conventions import Setting

    if not pool:
        return []
    numbers, settings = {}, []
    for number in pool:
        row = rows[number]
        left, start, end, right = row["at"]
        instance = Instance(texts[row["text"]][left:right], ((start - left, end - left),))
        numbers[instance] = number
        settings.append(Setting(instance, row["cue"] or "", row["section"] or ""))
    doubt = np.array([1 - (rows[number]["score"] or 0) for number in pool])
    statuses = np.array([rows[number]["status"] for number in pool])
    weights = error_weights(doubt, statuses, statuses != STATUSES[0], _BLIND)
    order = np.argsort(-most_telling(settings, weights, ()), kind="stable")
    ranked = unlike(settings[at].instance for at in order)
    return [numbers[instance] for instance in islice(ranked, MOST_TO_CORRECT)]


def _render(census: Census, ranked: Sequence[str], per: str, contents: Mapping[str, Any]) -> str:
    units = ["patient"] * bool(census.patients) + ["note"] * (per == "note") + ["mention"]
    counts = {unit: census.counts(unit) for unit in units}
    script = files(__package__).joinpath("templates/review.js").read_text(encoding="utf-8")
    templates = environment(__package__)
    templates.filters["number"] = "{:,}".format
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return templates.get_template("review.html").render(
        statuses=RANKED if counts["mention"][:, RANKED.index(UNKNOWN)].any() else STATUSES,
        answers=STATUSES,
        meanings=MEANINGS,
        concepts={name: census.concepts[name] for name in ranked[:MOST_CONCEPTS]},
        left_out=len(ranked[MOST_CONCEPTS:]),
        counts={unit: table.tolist() for unit, table in counts.items()},
        totals={"mention": int(counts["mention"].sum()), "note": census.notes}
        | {"patient": len(census.patients)},
        contents={**contents, "affirmed": AFFIRMED},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
