"""A spaCy pipeline with an `ner`, as a source model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import EntityRecognizer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, load_model_from_config, minibatch

from sfda_spacy.core.console import progress
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import load_pipeline
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.models import bio

_BATCH = 256
_BEAM_WIDTH = 4
# The beam's other readings get less than half, so the best tags are the pipeline's own.
_MOST_DOUBT = 0.49


def is_pipeline(name: str) -> bool:
    """Whether this names a saved or installed spaCy pipeline."""
    spec = find_spec(name) if name.isidentifier() and not Path(name).exists() else None
    if spec and spec.origin:
        return Path(spec.origin).with_name("meta.json").is_file()
    return (Path(name) / "config.cfg").is_file() and not (Path(name) / "config.json").is_file()


class SpacyNer:
    """Gives the pipeline's `doc.ents`, with probabilities from a beam search."""

    kind = "spacy"
    obstacle = "has a spaCy ner, with no transformer to make faster. Use it as it is."
    untrainable = (
        "This recipe trains a transformer, but the model is a spaCy pipeline. "
        "Use the default recipe."
    )

    def __init__(self, nlp: Language, name: str, strings: Iterable[str]) -> None:
        """`strings` are those that it came with. No other word reaches a saved copy."""
        self.nlp, self.name, self.strings = nlp, name, set(strings)
        self.ner: Any = nlp.get_pipe(name)
        ruled = (pipe for key, pipe in nlp.pipeline if "doc.ents" in nlp.get_pipe_meta(key).assigns)
        types = {label for pipe in ruled for label in getattr(pipe, "labels", ())}
        self.labels = bio.tags_for(sorted(types))

    @classmethod
    def open(cls, path: str) -> SpacyNer:
        nlp = load_pipeline(path)
        for name, pipe in nlp.pipeline:
            if isinstance(pipe, EntityRecognizer):
                return cls(nlp, name, nlp.vocab.strings)
        raise SfdaError(
            f"{path} is a spaCy pipeline without an ner. Pass one that has it, or a Hugging Face "
            "token classifier."
        )

    def configure(self, hardware: Mapping[str, Any]) -> None:
        """spaCy batches by its own settings."""

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        tables: list[Scores] = []
        for batch in minibatch(instances, _BATCH):
            with self.nlp.memory_zone():
                tables += self._tables([self.nlp.make_doc(item.context) for item in batch])
        return tables

    def with_types(self, types: Iterable[str]) -> SpacyNer:
        twin = self._copy()
        for label in types:
            twin.ner.add_label(label)
        return SpacyNer(twin.nlp, self.name, self.strings)

    def trained(
        self, instances: Sequence[Instance], epochs: int, learn_rate: float, seed: int
    ) -> tuple[SpacyNer, int]:
        """A copy whose `ner` has learnt the targets, and the number of steps."""
        twin, random = self._copy(), Random(seed)
        nlp = twin.nlp
        for name, pipe in nlp.pipeline:
            # The other components keep the encoder that they were trained with.
            if self.name in getattr(pipe, "listening_components", ()):
                nlp.replace_listeners(name, self.name, ["model.tok2vec"])
        fix_random_seed(seed)
        examples = [twin._example(item) for item in instances if item.target is not None]
        optimizer = nlp.create_optimizer()
        optimizer.learn_rate = learn_rate
        orders = (random.sample(examples, len(examples)) for _ in range(epochs))
        batches = [batch for order in orders for batch in minibatch(order, 8)]
        with progress("Training", len(batches)) as advance:
            for batch in batches:
                twin.ner.update(batch, drop=0.2, sgd=optimizer)
                advance(1)
        return twin, len(batches)

    def to_disk(self, folder: Path) -> None:
        self.nlp.to_disk(folder / "pipeline")
        strings = sorted({*self.strings, *self.ner.labels})
        srsly.write_json(folder / "pipeline" / "vocab" / "strings.json", strings)

    def _copy(self) -> SpacyNer:
        nlp = load_model_from_config(self.nlp.config, meta=dict(self.nlp.meta))
        return SpacyNer(nlp.from_bytes(self.nlp.to_bytes()), self.name, self.strings)

    def _example(self, instance: Instance) -> Example:
        assert instance.target is not None
        doc, gold = (self.nlp.make_doc(instance.context) for _ in range(2))
        entities = [(e.start, e.end, e.label) for e in bio.decode(instance.target, self.labels)]
        spans = [gold.char_span(*entity) for entity in entities]
        # An entity that cuts a token teaches nothing about that token.
        cut = [entity[:2] for entity, span in zip(entities, spans, strict=True) if span is None]
        known = [span for span in spans if span is not None]
        unknown = {t.i for t in gold for a, b in cut if a < t.idx + len(t) and t.idx < b}
        gold.set_ents(known, missing=[gold[index : index + 1] for index in unknown])
        return Example(doc, gold)

    def _tables(self, docs: list[Doc]) -> Iterator[Scores]:
        for name, pipe in self.nlp.pipeline:
            if name == self.name:
                readings = self.ner.scored_ents(self.ner.beam_parse(docs, beam_width=_BEAM_WIDTH))
            docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
        return map(self._table, docs, readings)

    def _table(self, doc: Doc, readings: Mapping[tuple[int, int, str], float]) -> Scores:
        column = {tag: index for index, tag in enumerate(self.labels)}
        probs = np.zeros((len(doc), len(column)))
        for (first, stop, label), probability in readings.items():
            probs[first, column[f"B-{label}"]] += probability
            probs[first + 1 : stop, column[f"I-{label}"]] += probability
        probs[:, 0] = np.maximum(1 - probs.sum(axis=1), 0)
        own = [column.get(f"{token.ent_iob_}-{token.ent_type_}", 0) for token in doc]
        probs[range(len(doc)), own] = 0
        probs *= _MOST_DOUBT / np.maximum(probs.sum(axis=1, keepdims=True), _MOST_DOUBT)
        probs[range(len(doc)), own] = 1 - probs.sum(axis=1)
        words = [token for token in doc if not token.is_space]
        units = [(token.idx, token.idx + len(token)) for token in words]
        return Scores.of(units, probs[[token.i for token in words]])
