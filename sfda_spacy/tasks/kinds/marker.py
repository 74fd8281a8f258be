"""Components that mark spans by rules alone, for others to use. They are no tasks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import srsly
from spacy.scorer import Scorer
from spacy.tokens import Doc, Span
from spacy.training import Example

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.docs import MENTIONS, TERM_EXTENSIONS, add_extensions, extension_key, set_group
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record, Term
from sfda_spacy.core.saving import Discreet
from sfda_spacy.storage import check_version
from sfda_spacy.terms.matching import TermMatcher
from sfda_spacy.terms.mentions import TERM_LABEL, term_mentions

if TYPE_CHECKING:
    from sfda_spacy.formats.terms import TermSource


class Marker(Discreet, ABC):
    """Writes `doc.spans[group]`. It reads its files on first use, so a saved one needs none."""

    group: str
    factory_name = ""
    scorer: Callable[..., dict[str, Any]] | None = None

    @abstractmethod
    def state(self) -> dict[str, Any]: ...

    @abstractmethod
    def restore(self, state: dict[str, Any]) -> None: ...

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return self.scorer(examples, component=self) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.json_dumps({"format": FORMAT_VERSIONS["pipeline"], **self.state()}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        state: Any = srsly.json_loads(data)
        check_version("pipeline", state.get("format"), Path(self.name))
        self.restore(state)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / "state.json").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "state.json").read_bytes())


def score_group(examples: Iterable[Example], *, component: Marker) -> dict[str, Any]:
    """Exact spans and labels, in the references that have the component's group."""
    return Scorer.score_spans(
        examples,
        component.factory_name,
        getter=lambda doc, _: doc.spans.get(component.group, []),
        has_annotation=lambda doc: component.group in doc.spans,
        allow_overlap=True,
    )


class Terms(Marker):
    """Puts a list's terms in `doc.spans["sfda_mentions"]`, unless the input brought its own.

    A span's `id_` is its concept, and its `kb_id_` the concept's id. `span._.sfda_term` is the term
    that found it, and `span._.sfda_match` says how:

        nlp.add_pipe("sfda_terms", first=True, config={"terms": "terms.csv"})

    A saved pipeline holds the terms, and no longer needs the file.
    """

    group = MENTIONS
    # Concepts are labels too, but may be too many for the pipeline's meta.json.
    labels = (TERM_LABEL,)

    def __init__(self, name: str, source: TermSource) -> None:
        self.name, self.source = name, source
        add_extensions(Span, dict.fromkeys(TERM_EXTENSIONS.values()))

    @cached_property
    def matcher(self) -> TermMatcher:
        from sfda_spacy.formats.terms import read_terms

        if self.source is None:
            raise SfdaError(f'{self.name} has no terms. Pass config={{"terms": "terms.csv"}}.')
        return TermMatcher(read_terms(self.source))

    def __call__(self, doc: Doc) -> Doc:
        if MENTIONS not in doc.spans:
            mentions = term_mentions(self.matcher, doc.text)
            set_group(doc, MENTIONS, mentions)
            group = doc.spans[MENTIONS]
            for index, mention in enumerate(mentions):
                span = group[index]
                span.id_ = mention.extra["concept"]
                span.kb_id_ = mention.extra.get("concept_id", "")
                group[index] = span
                for key, name in TERM_EXTENSIONS.items():
                    doc.user_data[extension_key(name, mention.start, mention.end)] = mention.extra[
                        key
                    ]
        return doc

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [
            record.with_layer("spans", term_mentions(self.matcher, record.text))
            if record.spans is None
            else record
            for record in records
        ]

    def collect(self, doc: Doc, record: Record) -> Record:
        """The component that answers about the mentions collects them, with any others."""
        return record

    def state(self) -> dict[str, Any]:
        return {"terms": list(map(list, self.matcher.terms))}

    def restore(self, state: dict[str, Any]) -> None:
        terms = (Term(*row) for row in state["terms"])
        self.matcher = TermMatcher(term._replace(unless=tuple(term.unless)) for term in terms)
