"""A vocabulary's concepts as terms: all of them, or those below the ids that a list names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record, Term
from sfda_spacy.formats.files.archives import as_folder, open_zip
from sfda_spacy.formats.files.sources import Source, open_source, split_ending
from sfda_spacy.formats.files.targets import scratch_database
from sfda_spacy.formats.notes.saved import without_markup

from .layouts import ICD, MAIN_FILES, OTHER_FILES, Link, Name, companion, layout_of
from .tables import ZIP_MAGIC, id_key

LONGEST_TERM = 500
UNDECODED = re.compile("[\ud800-\udfff]")
# What a classification adds to a name, and no note has.
_QUALIFIER = re.compile(
    r"(?i)\bunspecified (?!site|type|organism)|,? (?:site )?(?:unspecified|uncomplicated|NOS|NEC"
    r"|not (?:elsewhere classified|otherwise specified))(?: organism| type| site)?(?=,|$)"
    r"| \((?:disorder|finding|procedure|substance|product|situation|event|observable entity"
    r"|morphologic abnormality|body structure|organism|qualifier value|medicinal product)\)$"
)
# In ICD, brackets hold words that a diagnosis may or may not have.
_BRACKETS = re.compile(r" ?(?:\([^()]*\)|\[[^][]*\])")
_BELOW = """
WITH RECURSIVE below (id, hierarchy) AS (
    SELECT child, hierarchy FROM links WHERE parent = ?
    UNION SELECT child, hierarchy FROM links JOIN below USING (hierarchy) WHERE parent = id
) SELECT id FROM below
"""


class Concept(NamedTuple):
    id: str
    name: str
    texts: list[str]


@contextmanager
def open_terms(path: Path) -> Iterator[Source]:
    """A file, or the one that holds the names in a vocabulary's folder or ZIP archive."""
    with ExitStack() as stack:
        if not path.is_dir():
            source = stack.enter_context(open_source(path, None))
            if not _is_archive(source):
                yield source
                return
            path = stack.enter_context(as_folder(source))
        yield stack.enter_context(open_source(_main_file(path), None))


def _is_archive(source: Source) -> bool:
    if not source.start.startswith(ZIP_MAGIC):
        return False
    with source.seekable() as file:
        return "[Content_Types].xml" not in open_zip(file, source.name, float("inf")).namelist()


def _main_file(folder: Path) -> Path:
    level = [folder]
    # UMLS keeps its files in 2024AA/META.
    for _ in range(3):
        level = sorted(one for path in level if path.is_dir() for one in path.iterdir())
        for path in level:
            if split_ending(path)[0].lower() in MAIN_FILES and path.is_file():
                return path
    raise SfdaError(f"{folder}: holds no CONCEPT.csv or MRCONSO.RRF. Pass the file itself.")


def files_of(path: Path) -> list[Path]:
    """Those that may be read for this path. A vocabulary's folder has many others."""
    main = _main_file(path) if path.is_dir() else path
    others = (companion(main, stem) for stem in OTHER_FILES if main.is_file())
    return [main, *filter(None, others)]


def all_terms(names: Iterable[Name], system: str, place: str) -> list[Term]:
    return [
        Term(text, concept.name, concept.id or None, system=system)
        for concept in _concepts(names, system, place)
        for text in concept.texts
    ]


def _concepts(names: Iterable[Name], system: str, place: str) -> Iterator[Concept]:
    english: dict[str, list[str]] = {}
    foreign: dict[str, list[str]] = {}
    preferred: dict[tuple[str, bool], str] = {}
    has_foreign = False
    for id, text, is_preferred, is_english in names:
        if not text.isascii() and UNDECODED.search(text):
            raise SfdaError(f"{place}: the encoding is mixed. Save it as UTF-8.")
        text = without_markup(Record(text)).text if "<" in text or "&" in text else text
        text = " ".join(text.split())
        has_foreign |= not is_english
        # A vocabulary also has signs and whole paragraphs as names, which nobody can mend.
        is_findable = len(text) <= LONGEST_TERM and any(map(str.isalnum, text))
        if is_findable and (is_english or not english):
            (english if is_english else foreign).setdefault(id, []).append(text)
            if is_preferred:
                preferred.setdefault((id, is_english), text)
    # One language's name is often another's everyday word.
    if english and has_foreign:
        warn(f"{place}: only its English terms are read. For another language, pass only its rows.")
    chosen = english or foreign
    # Several codes of a classification have one plain name, which only one of them may get.
    taken = {text.casefold() for texts in chosen.values() for text in texts if system == ICD}
    for id, texts in chosen.items():
        plain = [one for text in texts if (one := _plain(text, system)).casefold() not in taken]
        taken.update(map(str.casefold, plain) if system == ICD else ())
        distinct = list(dict.fromkeys(filter(None, (*texts, *plain))))
        if id:
            yield Concept(id, preferred.get((id, bool(english)), texts[0]), distinct)
        else:
            yield from (Concept(id, text, [text]) for text in texts)


def _plain(name: str, system: str) -> str:
    """The name as a note would have it.

    >>> _plain("Essential (primary) hypertension", ICD), _plain("Anemia, unspecified", ICD)
    ('Essential hypertension', 'Anemia')
    """
    if " " not in name:
        return name
    plain = _QUALIFIER.sub("", _BRACKETS.sub("", name) if system == ICD else name)
    return plain.strip() if len(plain) > 3 and not plain.lower().startswith("other") else name


def expanded(listed: Sequence[Term], place: str, vocabulary: Path) -> list[Term]:
    """The list, with the names of each id and of its descendants under that id's concept.

    A term without text stands for an id alone. An excluded id takes its descendants out.
    """
    given = {id_key(term.concept_id): term.concept_id for term in listed if term.concept_id}
    if not given:
        raise SfdaError(f"{place}: has no ids for --vocabulary. Write one id on each line.")
    with open_terms(vocabulary) as source:
        if not (layout := layout_of(source)):
            raise SfdaError(
                f"{vocabulary}: is no vocabulary. Pass Athena's folder, an OBO file, MRCONSO.RRF, "
                "a table of ICD codes or MedCAT's CSV."
            )
        below = _descendants(layout.links(source, given), given)
    with open_terms(vocabulary) as source:
        names = layout.names(source, set().union(*below.values()))
        concepts = {id_key(one.id): one for one in _concepts(names, layout.system, source.name)}
    if missing := [id for key, id in given.items() if not concepts.keys() & below[key]]:
        raise SfdaError(
            f"{place}: {vocabulary} lacks or has retired {len(missing):,} of the ids: "
            f"{', '.join(missing[:10])}. Correct or delete them."
        )
    left_out = set[str]().union(
        *(below[id_key(term.concept_id)] for term in listed if term.concept_id and term.excluded)
    )
    terms, done = [], set()
    for term in listed:
        if not term.concept_id:
            terms.append(term)
            continue
        # A table of billable codes has E11.9, but no E11.
        root = concepts.get(key := id_key(term.concept_id), Concept(given[key], given[key], []))
        term = term._replace(
            concept=term.concept or root.name, concept_id=root.id, system=layout.system
        )
        terms += [term] if term.text else []
        if (key, term.concept) not in done:
            done.add((key, term.concept))
            ids = below[key] if term.excluded or key in left_out else below[key] - left_out
            found = (concepts[id] for id in (key, *sorted(ids - {key})) if id in concepts)
            # What a row says of its own words, such as their letter case, is not said of others.
            bare = Term("", term.concept, root.id, system=layout.system, unit=term.unit)
            model = bare if term.text else term
            terms += [model._replace(text=text) for one in found for text in one.texts]
    kept = {term.text.casefold() for term in terms if not term.excluded}
    terms = [t for t in terms if not (t.excluded and t.concept_id and t.text.casefold() in kept)]
    say(f"Took {len(kept):,} terms for {len(given):,} ids from {vocabulary}.")
    return list(dict.fromkeys(terms))


def _descendants(links: Iterable[Link], ids: Collection[str]) -> dict[str, set[str]]:
    """Each id with all below it. The links wait on disk, since few of them will be followed."""
    with scratch_database() as db:
        db.execute("CREATE TABLE links (parent TEXT, child TEXT, hierarchy TEXT)")
        rows = ((id_key(parent), id_key(child), name) for parent, child, name in links)
        db.executemany("INSERT INTO links VALUES (?, ?, ?)", rows)
        db.execute("CREATE INDEX parents ON links (parent, hierarchy)")
        return {id: {id, *(child for (child,) in db.execute(_BELOW, [id]))} for id in ids}
