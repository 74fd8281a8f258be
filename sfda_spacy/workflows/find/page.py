"""The page on which a person reviews what `find` found. Its size does not grow with the input."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sfda_spacy.context.flags import MEANINGS, RANKED, STATUSES, UNKNOWN
from sfda_spacy.reporting.templating import environment

from .mentions import MentionRow
from .summary import patient_cell, summarise

MOST_CONCEPTS, MOST_IN_GROUP, MOST_SENTENCES = 1000, 100, 5000
# Past the page's limit, a concept and status that has no sentence yet still gets a few.
_FEWEST_IN_GROUP = 2


def write_page(rows: Iterable[MentionRow], per: str, path: Path) -> int:
    """Count the mentions, notes or patients by concept and status, and return their total."""
    examples: dict[tuple[str, str], list[MentionRow]] = defaultdict(list)
    mentions: Counter[tuple[str, str]] = Counter()

    def sampled() -> Iterator[MentionRow]:
        shown = 0
        for row in rows:
            key = row["concept"], row["status"]
            mentions[key] += 1
            if mentions[key] <= (MOST_IN_GROUP if shown < MOST_SENTENCES else _FEWEST_IN_GROUP):
                examples[key].append(row)
                shown += 1
            yield row

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in summarise(sampled(), per):
        counts[row["concept"]][row["status"]] += 1
    concepts = sorted(counts, key=lambda concept: (-counts[concept].total(), concept))
    templates = environment(__package__)
    templates.filters["number"] = "{:,}".format
    page = templates.get_template("find.html").render(
        per=per,
        statuses=RANKED if any(status == UNKNOWN for _, status in mentions) else STATUSES,
        meanings=MEANINGS,
        concepts=concepts[:MOST_CONCEPTS],
        left_out=len(concepts[MOST_CONCEPTS:]),
        counts=counts,
        mentions=mentions,
        examples=examples,
        pieces=_pieces,
        patient=patient_cell,
    )
    # JSON input can hold half of a surrogate pair, which UTF-8 has no bytes for.
    path.write_text(page, encoding="utf-8", errors="replace")
    return sum(count.total() for count in counts.values())


def _pieces(row: MentionRow) -> list[tuple[str, Any]]:
    """The sentence as (text, kind), where the kind is "mention", "cue" or None."""
    text = row["sentence"]
    start = row["start_in_sentence"]
    end = start + len(row["mention"])
    marks = [(start, end, "mention")]
    cues = (cue.span() for cue in re.finditer(re.escape(row["cue"]), text)) if row["cue"] else ()
    if apart := [cue for cue in cues if cue[1] <= start or cue[0] >= end]:
        left, right = min(apart, key=lambda cue: max(start - cue[1], cue[0] - end))
        marks.append((left, right, "cue"))
    pieces: list[tuple[str, Any]] = []
    done = 0
    for left, right, kind in sorted(marks):
        pieces += [(text[done:left], None), (text[left:right], kind)]
        done = right
    return [*pieces, (text[done:], None)]
