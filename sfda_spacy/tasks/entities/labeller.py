"""One list of entities, from the model's tags and the gazetteer's matches."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sfda_spacy.core.passages import passage_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.models import bio
from sfda_spacy.models.encoding import whole_words

from .decoding import Decoding, best_entities, greedy_entities

RECASE = "recase"


@dataclass
class EntityLabeller:
    """`trust` holds the settings of `Decoding`, and "recase". Without any, tags are taken as is."""

    model: Any
    rules: Any
    labels: Sequence[str]
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.0

    def label(self, records: Sequence[Record]) -> list[Record]:
        found: list[list[Annotation]] = [[] for _ in records]
        if self.model:
            instances = [i for n, r in enumerate(records) for i in passage_instances(r, n)]
            for item, entities in zip(instances, self._tagged(instances), strict=True):
                found[item.document or 0] += (
                    Annotation(e.start + item.offset, e.end + item.offset, e.label, score=e.score)
                    for e in entities
                    if (e.score or 0) >= self.threshold
                )
        return [
            record.with_layer("entities", self.rules.join(record.text, own) if self.rules else own)
            for record, own in zip(records, found, strict=True)
        ]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        records = self.label([Record(instance.context) for instance in instances])
        return [bio.encode(r.layers["entities"], len(r.text), self.labels) for r in records]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        listed = (self.rules and self.rules.find(item.context) for item in instances)
        return ["listed" if found else "none" for found in listed]

    def shown(self, instances: Sequence[Instance]) -> list[Instance]:
        """The instances as the model reads them."""
        if not self.trust.get(RECASE) or (tokenizer := tokenizer_of(self.model)) is None:
            return list(instances)
        texts = recased([item.context for item in instances], tokenizer)
        return [replace(item, context=text) for item, text in zip(instances, texts, strict=True)]

    def _tagged(self, instances: Sequence[Instance]) -> list[list[Annotation]]:
        texts, labels = [item.context for item in instances], self.model.labels
        tables = list(map(_by_word, texts, self.model.predict(self.shown(instances))))
        names = [setting.name for setting in fields(Decoding)]
        settings: dict[str, Any] = {name: self.trust[name] for name in names if name in self.trust}
        if settings:
            return best_entities(texts, tables, labels, Decoding(**settings))
        return [greedy_entities(table, labels) for table in tables]


def _by_word(text: str, scores: Scores) -> Scores:
    """A student scores word pieces. A word takes the scores of its first."""
    units, firsts = whole_words(text, scores.units)
    return Scores(units, scores.probs[firsts], scores.mask[firsts])


_WORD = re.compile(r"(?<![\w/@.'])[^\W\d_]{3,}(?![\w/:@])")
_LONGEST_ACRONYM = 3


def recased(texts: Sequence[str], tokenizer: Any) -> list[str]:
    """Each word in lower or upper case takes the spelling with the fewest pieces. Offsets stay.

    Taggers of edited text miss "estonia" and "BACH".
    """
    words = {word for text in texts for word in _WORD.findall(text)}
    choices = {word: forms for word in words if len(forms := _spellings(word)) > 1}
    forms = [form for held in choices.values() for form in held]
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    encoded = backend.encode_batch([f" {form}" for form in forms], add_special_tokens=False)
    pieces: Callable[[str], int] = dict(zip(forms, map(len, encoded), strict=True)).__getitem__
    changes = {}
    for word, held in choices.items():
        best = min(held, key=pieces)
        # An acronym has no spelling that is one piece.
        if best != word and (word.islower() or pieces(best) == 1):
            changes[word] = best
    return [_WORD.sub(lambda word: changes.get(word[0], word[0]), text) for text in texts]


def tokenizer_of(model: Any) -> Any:
    """That of the network which a predictor is or wraps, or None."""
    while model is not None and not hasattr(model, "tokenizer"):
        members = getattr(model, "members", [None])
        model = getattr(model, "model", None) or getattr(model, "teacher", None) or members[0]
    return model and model.tokenizer


def _spellings(word: str) -> list[str]:
    if word.islower():
        forms = [word, word.title()]
    else:
        is_shouted = word.isupper() and len(word) > _LONGEST_ACRONYM
        forms = [word, word.lower(), word.title()] if is_shouted else []
    # A few letters, such as ß, change their length.
    return [form for form in forms if len(form) == len(word)]
