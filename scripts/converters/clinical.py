"""The clinical corpora with a format of their own: E3C, MedTxt-CR, PHEE, MedCAT and ConText."""

import csv
import json
import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from sfda_spacy import SfdaError
from sfda_spacy.core.console import warn

from .rows import Offsets, Row, Rows, expecting, json_lines, one_of, passages

_XMI_ID = "{http://www.omg.org/XMI}id"
_CERTAINTY = {
    "positive": "",
    "negative": "negated",
    "suspicious": "uncertain",
    "general": "generic",
}
_NOT_AFFIRMED = {"confirmed": False, "affirmed": False, "other": True}
_TEMPORALITY = {"recent": "", "historical": "historical", "not particular": "hypothetical"}
_NEGATED = {"affirmed": False, "negated": True}
_OTHER_PERSON = {"patient": False, "family member": True, "other": True}


class _Xmi:
    """An E3C document: its text, and the attributes of its annotations by type."""

    def __init__(self, path: Path) -> None:
        self.layers: dict[str, list[dict[str, str]]] = {}
        for element in ElementTree.parse(path).getroot():
            self.layers.setdefault(element.tag.rpartition("}")[2], []).append(element.attrib)
        self.text = self.layers["Sofa"][0]["sofaString"]
        self._units = self.text.encode("utf-16-le")

    def place(self, item: dict[str, str]) -> Offsets:
        """UIMA counts UTF-16 units."""
        start, end = (self._units[: 2 * int(item[key])] for key in ("begin", "end"))
        return len(start.decode("utf-16-le")), len(end.decode("utf-16-le"))


def e3c(files: Sequence[Path]) -> Rows:
    for path in files:
        with expecting(path, "an E3C document in UIMA's XMI"):
            document, spans = _Xmi(path), []
            for event in document.layers.get("EVENT", ()):
                (start, end), modality = document.place(event), event.get("contextualModality", "")
                flags = {
                    "negated": event.get("polarity") == "NEG",
                    "uncertain": modality == "HEDGED",
                    "hypothetical": modality.startswith("HYPOTHETICAL"),
                }
                spans.append({"start": start, "end": end, "label": "EVENT"} | flags)
            sentences = map(document.place, document.layers["Sentence"])
            yield from passages(path.stem, document.text, spans, sentences)


def e3c_values(files: Sequence[Path]) -> Rows:
    """A result (RML) that has a digit, with each event that it pertains to."""
    for path in files:
        with expecting(path, "an E3C document in UIMA's XMI"):
            document, measures = _Xmi(path), []
            by_id = {item.get(_XMI_ID): item for one in document.layers.values() for item in one}
            for result in document.layers.get("RML", ()):
                left, right = document.place(result)
                if re.search(r"\d", document.text[left:right]):
                    for link in result.get("PERTAINSTO", "").split():
                        start, end = document.place(by_id[by_id[link]["target"]])
                        value = {"value_start": left, "value_end": right}
                        measures.append({"start": start, "end": end} | value)
        if measures:
            yield {"doc": path.stem, "text": document.text, "measures": measures}


def medtxt(files: Sequence[Path]) -> Rows:
    """Each line of a Japanese case report, with its diseases: `<d certainty="negative">`."""
    reports: dict[str, list[Row]] = {}
    for path in (path for path in files if b"<article" in path.read_bytes()):
        with expecting(path, "MedTxt's XML"):
            for article in ElementTree.parse(path).getroot().iter("article"):
                text = "".join(article.itertext())
                name = re.search(r"JP\d[\d-]*", " ".join(article.attrib.values()))
                # The radiology reports have other names, and the English translations no kana.
                if name and re.search("[ぁ-ん]", text):
                    spans = _diseases(article, 0, path)
                    reports.setdefault(name[0], list(passages(name[0], text, spans)))
    return (row for rows in reports.values() for row in rows)


def _diseases(element: Element, start: int, path: Path) -> Rows:
    if element.tag == "d" and "certainty" in element.attrib:
        given = one_of(element.attrib["certainty"], _CERTAINTY, path)
        flags = {flag: flag == given for flag in _CERTAINTY.values() if flag}
        end = start + len("".join(element.itertext()))
        yield {"start": start, "end": end, "label": "DISEASE"} | flags
    start += len(element.text or "")
    for child in element:
        yield from _diseases(child, start, path)
        start += len("".join(child.itertext())) + len(child.tail or "")


def phee(files: Sequence[Path]) -> Rows:
    """Each sentence with the triggers of its events, or their first parts."""
    for path in files:
        with expecting(path, "PHEE's JSON lines"):
            for case in json_lines(path):
                text, spans = case["context"], dict[Offsets, Row]()
                for event in (one for group in case["annotations"] for one in group["events"]):
                    start, words = (event["Trigger"][key][0][0] for key in ("start", "text"))
                    span = _quoted(text, start, words, path) | {"label": "EVENT"}
                    span = spans.setdefault((start, int(span["end"])), span)
                    for flag, key in (("negated", "Negated"), ("uncertain", "Speculated")):
                        is_set = bool(event.get(key)) and event[key]["value"] is True
                        span[flag] = span.get(flag) or is_set
                yield from passages(case["id"], text, spans.values(), [(0, len(text))])


def medcat(files: Sequence[Path]) -> Rows:
    """The notes of a MedCATtrainer export, with the mentions that were kept and given a status."""
    for path in files:
        with expecting(path, "an export of MedCATtrainer"):
            projects = json.loads(path.read_bytes())["projects"]
            for note in (note for project in projects for note in project["documents"]):
                text, spans = note["text"], []
                for item in note["annotations"]:
                    metas = item.get("meta_anns") or []
                    metas = metas.values() if isinstance(metas, dict) else metas
                    status = [meta["value"] for meta in metas if meta["name"] == "Status"]
                    if status and not (item.get("deleted") or item.get("killed")):
                        span = {"start": item["start"], "end": item["end"], "label": "CONDITION"}
                        spans.append(
                            span | {"not_affirmed": one_of(status[0], _NOT_AFFIRMED, path)}
                        )
                yield from passages(str(note["name"]), text, spans, [(0, len(text))])


def _quoted(text: str, start: int, words: str, path: Path) -> Row:
    if not text.startswith(words, start):
        raise SfdaError(f"{path.name}: a span's offset does not hold the words beside it.")
    return {"start": start, "end": start + len(words)}


def context_kit(files: Sequence[Path]) -> Rows:
    """NegEx's rows, which name their report, with the flags of the same rows in ConText's table.

    A sentence that recurs lacks a flag on which its rows there disagree.
    """
    tables = {path.name.startswith("rs"): path for path in files}
    known, unmatched = _context_flags(tables[True]), 0
    with expecting(tables[False], "NegEx's table of report, concept, sentence and label"):
        rows = _table(tables[False])[1:]
        for number, (report, *cells, label) in enumerate(row[:4] for row in rows):
            concept, sentence = (" ".join(cell.split()) for cell in cells)
            # The sentence has the mention in capitals.
            if (start := sentence.find(concept.upper())) < 0:
                continue
            text = sentence[:start] + concept + sentence[start + len(concept.upper()) :]
            span: Row = {"start": start, "end": start + len(concept), "label": "CONDITION"}
            span["negated"] = one_of(label, _NEGATED, tables[False])
            seen = known.get(_letters(concept, sentence), {})
            span |= {flag: True in values for flag, values in seen.items() if len(values) == 1}
            unmatched += not seen
            yield {"id": f"report{report}:{number}", "text": text, "spans": [span]}
    if unmatched:
        warn(f"{tables[True].name} lacks {unmatched} of NegEx's rows. They have negation alone.")


def _context_flags(path: Path) -> dict[tuple[str, ...], dict[str, set[bool]]]:
    """A row ends in concept, sentence, negation, temporality and experiencer."""
    known: dict[tuple[str, ...], dict[str, set[bool]]] = {}
    with expecting(path, "ConText's table"):
        for number, row in enumerate(_table(path)):
            concept, sentence, _, temporality, experiencer = row[-5:]
            if number == 0 and temporality.strip().lower() not in _TEMPORALITY:
                continue
            when = one_of(temporality, _TEMPORALITY, path)
            flags = {flag: flag == when for flag in ("hypothetical", "historical")}
            flags["other_person"] = one_of(experiencer, _OTHER_PERSON, path)
            seen = known.setdefault(_letters(concept, sentence), {})
            for flag, value in flags.items():
                seen.setdefault(flag, set()).add(value)
    return known


def _table(path: Path) -> list[list[str]]:
    """Without empty cells and rows. Each line is read alone, in case of a stray quote."""
    lines = (line.decode(errors="replace") for line in path.read_bytes().splitlines())
    rows = (next(csv.reader([line], delimiter="\t")) for line in lines if line.strip())
    return [[cell for cell in row if cell.strip()] for row in rows]


def _letters(*cells: str) -> tuple[str, ...]:
    """The two tables need not agree in capitals, quotes and spaces."""
    return tuple(re.sub("[^a-z0-9]", "", cell.lower()) for cell in cells)
