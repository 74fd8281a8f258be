"""`sfda_assertion`, `sfda_assertion_cues` and `sfda_sections`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from spacy.tokens import Doc, Span

from sfda_spacy.context.assertion.schema import merge
from sfda_spacy.context.layout import normal_text
from sfda_spacy.context.sections import BODY, LAYER, Category, Sections
from sfda_spacy.core import registry
from sfda_spacy.core.docs import extension_key, set_group
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.tasks.kinds.attribute.component import AttributeComponent
from sfda_spacy.tasks.kinds.marker import Marker


class AssertionComponent(AttributeComponent):
    """Decides each mention's flags and status.

    Sets medspaCy's `is_negated`, `is_uncertain`, `is_hypothetical`, `is_historical` and
    `is_family`, and `sfda_status`. It goes by the sections of `sfda_sections` where that has run,
    and finds them itself otherwise:

        nlp.add_pipe("sfda_assertion_cues")
        [ent._.sfda_status for ent in nlp("Her father has gout.").ents]
    """

    task_name = "assertion"

    def question(self, doc: Doc) -> Record:
        record = super().question(doc)
        return with_sections(record, doc) if record.spans else record


GROUP = "sfda_sections"
CATEGORY = "section_category"


def with_sections(record: Record, doc: Doc) -> Record:
    """A span without a known heading, as from the user's own component, is all body."""
    if (group := doc.spans.get(GROUP)) is None:
        return record
    bodies = dict(map(tuple, group.attrs.get("bodies", ())))
    spans = sorted((span.start_char, span.end_char, span.label_) for span in group)
    items = (Annotation(*span, extra={BODY: bodies.get(span[0], span[0])}) for span in spans)
    return record.with_layer(LAYER, items)


class SectionFinder(Marker):
    """Puts each section, heading included, in `doc.spans["sfda_sections"]` under its category.

    Any span's `_.section_category` is that of the section in which it starts.
    """

    group = GROUP

    def __init__(self, name: str, rules: Sequence[str]) -> None:
        self.name, self.rule_sources = name, list(rules)
        _register_extension()

    @cached_property
    def sections(self) -> Sections:
        return Sections(merge(load_rule_sets(self.rule_sources)).sections)

    @property
    def labels(self) -> tuple[str, ...]:
        # `spacy.load` asks before `from_disk`, and by then a rule file may be gone.
        is_safe = "sections" in vars(self) or all(s in registry.rules for s in self.rule_sources)
        return tuple(self.sections.categories) if is_safe else ()

    def __call__(self, doc: Doc) -> Doc:
        # Another package may have taken the name since this component was made.
        _register_extension()
        found = self._find(doc.text)
        set_group(doc, GROUP, found, bodies=[[item.start, item.extra[BODY]] for item in found])
        return doc

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [record.with_layer(LAYER, self._find(record.text)) for record in records]

    def collect(self, doc: Doc, record: Record) -> Record:
        return with_sections(record, doc)

    def state(self) -> dict[str, Any]:
        sections = {name: held._asdict() for name, held in self.sections.categories.items()}
        return {"rule_sources": self.rule_sources, "sections": sections}

    def restore(self, state: dict[str, Any]) -> None:
        # The sources differ when they were overridden in `spacy.load`.
        if state["rule_sources"] == self.rule_sources:
            self.sections = Sections({n: Category(**held) for n, held in state["sections"].items()})

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _register_extension()

    def _find(self, text: str) -> list[Annotation]:
        return [
            Annotation(heading[0], end, category, extra={BODY: heading[1]})
            for category, heading, end in self.sections.find(normal_text(text))
        ]


def _category(other: Any, span: Span) -> Any:
    """`other` is the extension that another package had registered under the same name."""
    default, _, getter, _ = other or (None,) * 4
    if (key := extension_key(CATEGORY, span.start_char, span.end_char)) in span.doc.user_data:
        return span.doc.user_data[key]
    if (sections := span.doc.spans.get(GROUP)) is None:
        # Imported after us, medspaCy gives up the name for spans, and keeps it for tokens.
        if not other and len(span) and span[0].has_extension(CATEGORY):
            return span[0]._.get(CATEGORY)
        return getter(span) if getter else default
    return next((s.label_ for s in sections if s.start_char <= span.start_char < s.end_char), None)


def _set_category(span: Span, value: Any) -> None:
    span.doc.user_data[extension_key(CATEGORY, span.start_char, span.end_char)] = value


def _register_extension() -> None:
    """medspaCy has the same name, and keeps it for the documents without our sections."""
    other = Span.get_extension(CATEGORY)
    if not (other and getattr(other[2], "func", None) is _category):
        setter = (other and other[3]) or _set_category
        Span.set_extension(CATEGORY, getter=partial(_category, other), setter=setter, force=True)
