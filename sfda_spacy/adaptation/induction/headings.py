"""Headings that carry a flag. The model sees one sentence at a time, and so seldom sees them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.rules.induced.context import section_at, sections
from sfda_spacy.rules.induced.flags import Flags
from sfda_spacy.rules.induced.schema import HeadingEntry

_MOST_ASKED = 30
# Of the mentions below a heading, the share to which the heading must give a flag.
_LEAST_SHARE = 0.7


def induce_headings(
    instances: Sequence[Instance],
    notes: Sequence[str],
    model: Predictor,
    flags: Flags,
    min_documents: int,
) -> Iterator[HeadingEntry]:
    """A heading must give its flag to the mentions below it, both alone and in their sentences.

    One that only sounds like a flag, such as "history of present illness", fails the second test.
    """
    sections_of = cache(lambda document: sections(notes[document]))
    below: dict[str, dict[int, tuple[Instance, Instance]]] = defaultdict(dict)
    for item in instances:
        start, end = (item.offset + edge for edge in item.focus[0])
        if item.document is not None and (section := section_at(sections_of(item.document), start)):
            note = notes[item.document]
            heading = f"{note[slice(*section.heading)].strip()}: "
            first, last = max(section.start, item.offset), item.offset + len(item.context)
            before, after = note[first:start], note[end : max(end, min(section.end, last))]
            alone = _question(heading, note[start:end], ".")
            in_place = _question(heading + before, note[start:end], after)
            below[section.words].setdefault(item.document, (alone, in_place))
    for words, pairs in sorted(below.items()):
        if len(pairs) >= min_documents:
            kinds = zip(*list(pairs.values())[:_MOST_ASKED], strict=True)
            shares = [(flags.probs(model.predict(kind)) > 0.5).mean(axis=0) for kind in kinds]
            for column in np.flatnonzero(np.min(shares, axis=0) >= _LEAST_SHARE).tolist():
                yield HeadingEntry(words=words, label=flags.ranking[flags.names[column]])


def _question(before: str, mention: str, after: str) -> Instance:
    return Instance(before + mention + after, ((len(before), len(before + mention)),))
