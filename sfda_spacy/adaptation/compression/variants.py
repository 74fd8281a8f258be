"""Variants of the user's sentences, for a teacher to label and a student to learn from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.models import bio
from sfda_spacy.models.gate import Gate
from sfda_spacy.tasks.negation.counterfactuals import mention_pairs

# Longer variants cost the teacher more and teach no more.
_MARGIN = 120
_LONGEST_PASSAGE = 300
_CONTENT_WORD = re.compile(r"[^\W\d_]{5,}")
_SWAPPED = re.compile(r"\b[a-z]{5,}\b")
_SWAPPED_SHARE = 0.4
_COMMON_CUES = ("no", "no", "without", "denies", "denied", "not", "negative for", "no evidence of")

Parts = tuple[str, str, str]


def askable(text: str) -> list[Offsets]:
    """Spans that could be mentions."""
    runs = {(span.start, span.end) for span in candidate_mentions(text)}
    return sorted(runs | {word.span() for word in _CONTENT_WORD.finditer(text)})


def negation_variants(
    own: Sequence[Instance], gate: Gate | None, rules: Any, random: Random
) -> Iterator[Instance]:
    """Without end: other mentions, spliced sentences, cues put in or swapped, and templates."""
    cued = [item for item in own if gate and gate.opens(item.context)] or own
    data = rules.to_data()
    leading = [cue for name in ("before", "either_side", "not") for cue in data.get(name, ())]
    trailing = [
        cue
        for name in ("after", "either_side", "results", "resolved")
        for cue in data.get(name, ())
    ]
    trailing += [f"not {verb}" for verb in data.get("seen_verbs", ())[:20]] or ["not seen"]

    def cue() -> str:
        return random.choice(leading if leading and random.random() < 0.4 else _COMMON_CUES)

    def other_mention() -> Parts:
        return _parts(_asked_anew(random.choice(cued), random))

    def spliced_after_cue() -> Parts:
        return _parts(random.choice(cued))[0], *_parts(random.choice(own))[1:]

    def spliced_before_cue() -> Parts:
        return *_parts(random.choice(own))[:2], _parts(random.choice(cued))[2]

    def cue_before() -> Parts:
        left, mention, right = _parts(random.choice(own))
        at = random.choice([0, *(space.end() for space in re.finditer(" ", left))][-6:])
        return f"{left[:at]}{cue()} {left[at:]}", mention, right

    def cue_after() -> Parts:
        left, mention, right = _parts(random.choice(own))
        ending = f" {random.choice(('is', 'was', 'were'))} {random.choice(trailing)}"
        return left, mention, ending + random.choice((".", right))

    def cue_swapped() -> Parts:
        left, mention, right = _parts(random.choice(cued))
        start, end = random.choice(rules.cues(left) or [(0, 0)])
        return f"{left[:start]}{cue()} {left[end:].lstrip()}", mention, right

    def joined() -> Parts:
        first = "".join(_parts(random.choice(cued))).rstrip(". ")
        left, mention, right = _parts(random.choice(own))
        link = random.choice((", ", "; ", ". ", ", but ", " and ", ", and "))
        return first[-_MARGIN:] + link + left[:1].lower() + left[1:], mention, right

    makers = (other_mention, spliced_after_cue, spliced_before_cue, cue_before, cue_after)
    while True:
        yield from mention_pairs(random.choices(own, k=20), "train", 2, random)
        for make in (*makers, other_mention, spliced_after_cue, cue_swapped, joined):
            left, mention, right = make()
            yield Instance(left + mention + right, ((len(left), len(left + mention)),))


def time_variants(
    own: Sequence[Instance], words: Sequence[str], labels: Sequence[str], random: Random
) -> Iterator[Instance]:
    """Without end: passages whose entities give way to others, mostly of the same type."""
    found = [(item.context, bio.decode(item.target, labels)) for item in own if item.target]
    texts = defaultdict(list)
    for context, entities in found:
        for entity in entities:
            texts[entity.label].append(context[entity.start : entity.end])
    # Rare types, and rare wordings of each, are drawn as often as common ones.
    wordings = {label: sorted(set(items)) for label, items in texts.items()}
    holders = {
        label: [pair for pair in found if any(entity.label == label for entity in pair[1])]
        for label in texts
    }
    words = [word for word in words if word.isalpha()]
    for turn in count() if texts else ():
        label = random.choice(sorted(texts))
        context, entities = random.choice(holders[label] if turn % 2 else found)
        for entity in reversed(entities):
            lot = random.random()
            if lot < 0.5:
                new = random.choice((wordings if lot < 0.25 else texts)[entity.label])
                new = re.sub(r"\d\b", lambda _: random.choice("0123456789"), new)
            elif lot < 0.57 and words:
                new = random.choice((str.lower, str.title))(random.choice(words))
            else:
                continue
            context = context[: entity.start] + new + context[entity.end :]
        if len(context) > _LONGEST_PASSAGE:
            centre = random.choice(entities).start if entities else 0
            left, _, right = _parts(Instance(context, ((centre, centre),)))
            context = (left + right).strip()
        yield Instance(context)


def word_variants(own: Sequence[Instance], tokenizer: Any, random: Random) -> Iterator[Instance]:
    """Without end: passages in which words give way to the tokenizer's own with the same ending.

    Any verb or noun can be an event, so the student must meet words that the user's text lacks.
    """
    texts = tokenizer.decode_batch([[piece] for piece in range(tokenizer.get_vocab_size())])
    pieces = [(n, text.strip()) for n, text in enumerate(texts) if _SWAPPED.fullmatch(text.strip())]
    spelt = tokenizer.encode_batch([f" {word}" for _, word in pieces], add_special_tokens=False)
    alike = defaultdict(list)
    for (piece, word), encoding in zip(pieces, spelt, strict=True):
        if encoding.ids == [piece]:
            alike[word[-2:]].append(word)

    def swapped(word: re.Match[str]) -> str:
        others = alike.get(word[0][-2:])
        return random.choice(others) if others and random.random() < _SWAPPED_SHARE else word[0]

    while True:
        yield Instance(_SWAPPED.sub(swapped, random.choice(own).context))


def _asked_anew(item: Instance, random: Random) -> Instance:
    return Instance(item.context, (random.choice(askable(item.context) or item.focus),))


def _parts(item: Instance) -> Parts:
    """The text before, in and after the focus, cut to whole words within the margin."""
    start, end = item.focus[0]
    left, right = item.context[:start], item.context[end:]
    if len(left) > _MARGIN:
        left = left[-_MARGIN:].partition(" ")[2]
    if len(right) > _MARGIN:
        right = right[:_MARGIN].rpartition(" ")[0]
    return left, item.context[start:end], right
