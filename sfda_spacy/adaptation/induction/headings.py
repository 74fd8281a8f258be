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
# Of the mentions below a heading, the share to which the heading alone must give a flag.
_LEAST_SHARE = 0.7


def induce_headings(
    instances: Sequence[Instance],
    notes: Sequence[str],
    model: Predictor,
    flags: Flags,
    min_documents: int,
) -> Iterator[HeadingEntry]:
    """Asks the model about the mentions of a section, each alone after the heading."""
    sections_of = cache(lambda document: sections(notes[document]))
    below: dict[str, dict[int, Instance]] = defaultdict(dict)
    for item in instances:
        start, end = item.focus[0]
        if item.document is not None and (
            section := section_at(sections_of(item.document), item.offset + start)
        ):
            heading = f"{notes[item.document][slice(*section.heading)].strip()}: "
            text = heading + item.context[start:end]
            below[section.words].setdefault(
                item.document, Instance(f"{text}.", ((len(heading), len(text)),))
            )
    for words, questions in sorted(below.items()):
        if len(questions) >= min_documents:
            answers = model.predict(list(questions.values())[:_MOST_ASKED])
            shares = (flags.probs(answers) > 0.5).mean(axis=0)
            for column in np.flatnonzero(shares >= _LEAST_SHARE):
                yield HeadingEntry(words=words, label=flags.ranking[flags.names[column]])
