"""The corpora in brat's standoff format: NUBes, CT-EBM-SP, Ex4CDS, Chia and BioNLP."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sfda_spacy import SfdaError
from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Annotation
from sfda_spacy.formats.annotated import brat

from .rows import Row, Rows, expecting, passages

# How often NUBes must mark a term for its other uses to count as affirmed. The number behind the
# scored file was not recorded, and this is an estimate from that file.
FREQUENT = 5
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n")


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    found: brat.Standoff

    def mentions(self, label: str) -> dict[str, Annotation]:
        """By id, without the discontinuous ones, and without a second on the same words."""
        places: dict[tuple[int, int], str] = {}
        for id, span in self.found.spans.items():
            if span.label.lower() == label.lower() and not span.fragments:
                places.setdefault((span.start, span.end), id)
        return {id: self.found.spans[id] for id in places.values()}

    def marks(self, id: str) -> set[str]:
        """A span's attributes and their values, since either may be what names a flag."""
        words = (word for pair in self.found.flags.get(id, {}).items() for word in pair)
        return {word.lower().replace("-", "_") for word in words}

    def links(self) -> Iterator[tuple[str, Annotation, Annotation]]:
        spans = self.found.spans
        for name, head, tail in self.found.relations:
            if head in spans and tail in spans:
                yield name.lower(), spans[head], spans[tail]


def documents(files: Sequence[Path], label: str = "", ending: str = ".ann") -> list[Document]:
    """Each text with its annotations. A few that do not fit their text are left out."""
    read, faults = [], []
    for path in (path for path in files if path.suffix == ending):
        if not (beside := path.with_suffix(".txt")).exists():
            raise SfdaError(f"{path.name} has no {beside.name} beside it.")
        with expecting(beside, "UTF-8 text"):
            text = beside.read_bytes().decode()
        try:
            read.append(Document(path.stem, text, _parse(path, text)))
        except RecordError as error:
            faults.append(str(error))
    if faults:
        message = f"{len(faults)} of {len(faults) + len(read)} annotation files cannot be read"
        if len(faults) > len(read) / 9:
            raise SfdaError(f"{message}. The first: {faults[0]}")
        warn(f"{message}, and are left out. The first: {faults[0]}")
    types = sorted({span.label for one in read for span in one.found.spans.values()})
    if label and label.lower() not in map(str.lower, types):
        raise SfdaError(f"No annotation has the type {label}. Found: {', '.join(types) or 'none'}.")
    return read


def _parse(path: Path, text: str) -> brat.Standoff:
    """Without the spans past the end, since the copy of Ex4CDS has only each note's first line."""

    def is_inside(line: bytes) -> bool:
        start = re.match(rb"T\S*\t\S+ (\d+) ", line)
        return not start or int(start[1]) < len(text)

    with TemporaryDirectory() as folder:
        kept = Path(folder, path.name)
        lines = path.read_bytes().splitlines(keepends=True)
        kept.write_bytes(b"".join(line for line in lines if is_inside(line)))
        return brat.parse(kept, text, "utf-8")


def _span(item: Annotation, **flags: bool) -> Row:
    return {"start": item.start, "end": item.end, "label": item.label, **flags}


def _by_attributes(
    files: Sequence[Path], label: str, flags: Callable[[set[str]], dict[str, bool]]
) -> Rows:
    for one in documents(files, label):
        spans = (_span(span, **flags(one.marks(id))) for id, span in one.mentions(label).items())
        yield from passages(one.name, one.text, spans)


def ct_ebm(files: Sequence[Path]) -> Rows:
    def flags(marks: set[str]) -> dict[str, bool]:
        return {
            "negated": "negated" in marks,
            "uncertain": "speculated" in marks,
            "hypothetical": "hypothetical" in marks,
            "historical": "history_of" in marks,
            "other_person": not marks.isdisjoint({"family_member", "family_history_of"}),
        }

    return _by_attributes(files, "DISO", flags)


def ex4cds(files: Sequence[Path]) -> Rows:
    def flags(marks: set[str]) -> dict[str, bool]:
        found = {
            "negated": not marks.isdisjoint({"negative", "negated"}),
            "uncertain": not marks.isdisjoint({"speculated", "unlikely"}),
            "hypothetical": "possible_future" in marks,
        }
        # What lies ahead, or lasts from the past until now, is not scored for history.
        is_open = any(re.fullmatch("future|past_(to_)?present", mark) for mark in marks)
        return found if is_open else found | {"historical": "past" in marks}

    return _by_attributes(files, "Condition", flags)


def nubes(files: Sequence[Path]) -> Rows:
    """It marks disorders only in a scope, so the affirmed ones are derived from those."""
    read = documents(files, "DISO")
    counts = Counter(
        one.text[span.start : span.end].lower()
        for one in read
        for span in one.mentions("DISO").values()
    )
    terms = sorted((t for t, n in counts.items() if n >= FREQUENT), key=len, reverse=True)
    frequent = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, terms)) or '(?!)'})(?!\w)", re.I)
    for one in read:
        spans = [
            _span(span, **flags)
            for span in one.mentions("DISO").values()
            if any((flags := _in_scopes(span, one)).values())
        ]
        marked = one.found.spans.values()
        spans += [
            _span(Annotation(*term.span(), "DISO"), negated=False, uncertain=False)
            for term in frequent.finditer(one.text)
            if not any(span.start < term.end() and term.start() < span.end for span in marked)
        ]
        yield from passages(one.name, one.text, spans)


def _in_scopes(span: Annotation, one: Document) -> dict[str, bool]:
    """A relation joins a marker, such as NegSynMarker or UncertLexMarker, to its scope."""
    markers = {
        marker.label.lower()
        for _, *ends in one.links()
        for marker, scope in (ends, ends[::-1])
        if marker.label.lower().endswith("marker")
        and scope.start <= span.start
        and span.end <= scope.end
    }
    return {
        "negated": any(marker.startswith("neg") for marker in markers),
        "uncertain": any(marker.startswith("unc") for marker in markers),
    }


def chia_negation(files: Sequence[Path]) -> Rows:
    for one in documents(files, "Condition"):
        denied = {(a.start, a.end) for name, a, _ in one.links() if name == "has_negation"}
        spans = (
            _span(span, negated=(span.start, span.end) in denied)
            for span in one.mentions("Condition").values()
        )
        yield from passages(_trial(one), one.text, spans)


def chia_values(files: Sequence[Path]) -> Rows:
    for one in documents(files, "Measurement"):
        measures = [
            {"start": a.start, "end": a.end, "value_start": b.start, "value_end": b.end}
            for name, a, b in one.links()
            if (name, a.label) == ("has_value", "Measurement")
            and not (a.fragments or b.fragments)
            and re.search(r"\d", one.text[b.start : b.end])
        ]
        if measures:
            yield {"doc": _trial(one), "text": one.text, "measures": measures}


def _trial(one: Document) -> str:
    """NCT00050349_inc and NCT00050349_exc are one trial's criteria."""
    return one.name.partition("_")[0]


def bionlp(files: Sequence[Path]) -> Rows:
    """A trigger has a flag only if all its events agree on it."""
    for one in documents(files, ending=".a2"):
        events: dict[tuple[int, int], list[str]] = {}
        for event, trigger in one.found.triggers.items():
            if span := one.found.spans.get(trigger):
                events.setdefault((span.start, span.end), []).append(event)
        spans = []
        for place, own in events.items():
            answers = {
                flag: {one.found.has(event, name) for event in own}
                for flag, name in (("negated", brat.NEGATED), ("uncertain", "speculation"))
            }
            flags = {flag: seen.pop() for flag, seen in answers.items() if len(seen) == 1}
            spans.append(_span(Annotation(*place, "EVENT"), **flags))
        cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(one.text)), len(one.text)]
        yield from passages(one.name, one.text, spans, zip(cuts, cuts[1:], strict=False))
