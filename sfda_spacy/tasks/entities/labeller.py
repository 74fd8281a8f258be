"""One list of entities, from the model's tags and the gazetteer's matches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sfda_spacy.core.passages import passage_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.models import bio
from sfda_spacy.models.encoding import whole_words

from .decoding import Decoding, best_entities, greedy_entities
from .recasing import recased, tokenizer_of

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
