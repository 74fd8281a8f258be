"""From a tagger's probabilities for each word to entities.

Away from its own domain a tagger mostly sees that a name is there, and breaks it into fragments of
different types. `best_entities` therefore scores whole spans, and finds the best set by Viterbi.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sfda_spacy.core.records import Annotation, Scores
from sfda_spacy.models import bio
from sfda_spacy.models.batching import by_length
from sfda_spacy.models.encoding import softmax

_WORDS_IN_BATCH = 20_000
_TINY = 1e-9
_LONGEST_LINK_WORD = 3
_JOINING_MARKS = frozenset("-._&")
# Taggers have rarely seen a mark inside a name, so their odds for it are shrunk by this factor.
_JOINT_WEIGHT = 0.3
_MID_WORD_COST = 10.0
_LINE_END = re.compile("[\n\t]")
# Links, e-mail addresses and handles. "@ Leeds" can mean "at", and "@ jo_b" cannot.
_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]*@\w+(?:[.-]\w+)*"
    r"|@ (?=\w*?(?:_|[a-z][A-Z]|[A-Za-z]\d))\w+"
)
# Every address holds one of these, and looking for them is far quicker.
_IN_ADDRESS = ("@", "://", "www.")


@dataclass(frozen=True)
class Decoding:
    """A span's score is the sum over its words of the log-odds of being in an entity, and of these.

    Every word adds `word_bonus`, and a number or a short word in lower case also `link_bonus`. The
    span pays `span_cost`, and `edge_cost` at an end that is such a short word. The weights multiply
    the log-probabilities of the span's type, of B at its first word, and of I at the others.

    Bonuses would swamp a model with flat probabilities, so a text's are first sharpened until
    a quarter of its words have `margin` between the logits of their two best tags.
    """

    word_bonus: float = 1.0
    link_bonus: float = 3.0
    span_cost: float = 2.0
    edge_cost: float = 4.0
    type_weight: float = 0.25
    begin_weight: float = 0.5
    inside_weight: float = 0.25
    margin: float = 10.0
    # An address is an entity as a whole or not at all.
    whole_addresses: bool = True


def greedy_entities(scores: Scores, labels: Sequence[str]) -> list[Annotation]:
    """Each word's best tag, grouped as `transformers.pipeline` does: a stray I opens an entity."""
    best, sure = scores.probs.argmax(axis=1), scores.probs.max(axis=1)
    spans: list[list[Any]] = []
    for word in np.flatnonzero(best != labels.index(bio.OUTSIDE)).tolist():
        tag = labels[best[word]]
        if tag[0] == "I" and spans and spans[-1][1:] == [word, tag[2:]]:
            spans[-1][1] += 1
        else:
            spans.append([word, word + 1, tag[2:]])
    return [_entity(scores, first, stop, label, sure) for first, stop, label in spans]


def best_entities(
    texts: Sequence[str], tables: Sequence[Scores], labels: Sequence[str], settings: Decoding
) -> list[list[Annotation]]:
    """The set of spans with the highest total score, for each text."""
    types, to_begin, to_inside = _tag_columns(tuple(labels))
    found: list[list[Annotation]] = [[] for _ in texts]
    rows = [row for row, table in enumerate(tables) if len(table.units)]
    for batch in by_length([len(tables[row].units) for row in rows], _WORDS_IN_BATCH):
        chosen = [rows[index] for index in batch]
        lengths = np.array([len(tables[row].units) for row in chosen])
        probs = np.concatenate([_sharpened(tables[row].probs, settings.margin) for row in chosen])
        begin, inside = probs @ to_begin + _TINY, probs @ to_inside + _TINY
        shapes = _shapes([texts[row] for row in chosen], [tables[row].units for row in chosen])
        outside = probs[:, labels.index(bio.OUTSIDE)] + _TINY
        paths = _viterbi(*_word_scores(begin, inside, outside, shapes, settings), lengths)
        for row, path in zip(chosen, paths, strict=True):
            sure = np.minimum(tables[row].probs @ (to_begin + to_inside), 1)
            found[row] = [_entity(tables[row], a, b, types[k], sure[:, k]) for a, b, k in path]
    return found


def _entity(scores: Scores, first: int, stop: int, label: str, sure: Any) -> Annotation:
    start, end = int(scores.units[first, 0]), int(scores.units[stop - 1, 1])
    return Annotation(start, end, label, score=round(float(sure[first:stop].mean()), 6))


def _sharpened(probs: Any, margin: float) -> Any:
    logs = np.log(probs.astype(np.float64) + _TINY)
    second, best = np.sort(logs, axis=1)[:, -2:].T
    usual = np.sort(best - second)[len(logs) * 3 // 4]
    return softmax(logs * max(1.0, margin / max(usual, 1.0)))


@lru_cache(maxsize=8)
def _tag_columns(labels: tuple[str, ...]) -> tuple[list[str], Any, Any]:
    types = list(dict.fromkeys(tag[2:] for tag in labels if tag != bio.OUTSIDE))
    begin, inside = ([[tag == f"{p}-{name}" for name in types] for tag in labels] for p in "BI")
    return types, np.array(begin, dtype=float), np.array(inside, dtype=float)


def _shapes(texts: Sequence[str], places: Sequence[Any]) -> Any:
    """A row of flags for each word of all texts, in the order that `_word_scores` names them."""
    numbers: dict[str, int] = {}
    words: list[int] = []
    units = np.concatenate(places)
    touches = np.append(False, units[1:, 0] == units[:-1, 1])
    opens_line, in_address = np.zeros((2, len(units)), dtype=bool)
    for text, own in zip(texts, places, strict=True):
        at = len(words)
        words += [numbers.setdefault(text[start:end], len(numbers)) for start, end in own.tolist()]
        touches[at] = False
        if lines := [match.end() for match in _LINE_END.finditer(text, 0, own[-1, 0])]:
            opens_line[at + own[:, 0].searchsorted(lines)] = True
        for address in _ADDRESS.finditer(text) if any(map(text.__contains__, _IN_ADDRESS)) else ():
            first, stop = at + own[:, 0].searchsorted(address.span())
            in_address[first + 1 : stop] = True
    plain, joining, initial, full_stop, short, number = np.array([*map(_shape, numbers)])[words].T
    mark = joining & touches & np.roll(plain, 1)
    between = mark & np.roll(touches & plain, -1)
    joint = between | (mark & np.roll(initial, 1) & full_stop)
    mid_word = joint | np.roll(between, 1)
    return np.column_stack([joint, mid_word, short, number, opens_line, in_address])


def _shape(word: str) -> tuple[bool, ...]:
    initial = len(word) == 1 and word.isupper()
    short = len(word) <= _LONGEST_LINK_WORD and word[0].islower()
    return word[0].isalnum(), word in _JOINING_MARKS, initial, word == ".", short, word[0].isdigit()


def _word_scores(
    begin: Any, inside: Any, outside: Any, shapes: Any, settings: Decoding
) -> tuple[Any, Any, Any]:
    """What each word adds by opening a span of each type, by continuing one, and by ending one."""
    joint, mid_word, short, number, opens_line, continues_address = shapes.T
    by_type = begin + inside
    entity = by_type.sum(axis=1)
    odds = np.log(entity / outside) + settings.word_bonus + settings.link_bonus * (short | number)
    odds[joint] *= _JOINT_WEIGHT
    if settings.whole_addresses:
        lowest = np.minimum.reduceat(odds, np.flatnonzero(~continues_address))
        odds = lowest[np.cumsum(~continues_address) - 1]
        mid_word = mid_word | continues_address
    typed = odds[:, None] + settings.type_weight * np.log(by_type / by_type.max(axis=1)[:, None])
    edge = -settings.edge_cost * short
    opening = settings.begin_weight * np.log(begin.sum(axis=1) / entity) + edge
    # Names on two lines of a list are two names.
    opening -= settings.span_cost * ~opens_line + _MID_WORD_COST * mid_word
    weight = np.where(opens_line, 1, settings.inside_weight)
    continuing = weight * np.log(inside.sum(axis=1) / entity)
    return typed + opening[:, None], typed + continuing[:, None], edge


def _viterbi(opening: Any, continuing: Any, ending: Any, lengths: Any) -> list[list[Any]]:
    """For each text, its spans as first word, stop and type. The texts advance together."""
    count, longest, types = len(lengths), int(lengths.max()), opening.shape[1]
    starts, rows = np.cumsum(lengths) - lengths, np.arange(count)
    closed, running = np.zeros(count), np.full((count, types), -np.inf)
    since = np.zeros((count, types), dtype=np.int64)
    ended = np.zeros((count, longest, 2), dtype=np.int64)
    for step in range(longest):
        words = starts + np.minimum(step, lengths - 1)
        opened, continued = closed[:, None] + opening[words], running + continuing[words]
        since[opened >= continued] = step
        running = np.maximum(opened, continued)
        kind = running.argmax(axis=1)
        best = running[rows, kind] + ending[words]
        ended[:, step, 0], ended[:, step, 1] = np.where(best > closed, kind, -1), since[rows, kind]
        closed = np.maximum(closed, best)
    paths = []
    for steps, stop in zip(ended.tolist(), lengths.tolist(), strict=True):
        path = []
        while stop:
            kind, first = steps[stop - 1]
            if kind >= 0:
                path.append((first, stop, kind))
            stop = first if kind >= 0 else stop - 1
        paths.append(path[::-1])
    return paths
