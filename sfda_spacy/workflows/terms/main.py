"""`sfda terms`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import OnError, SfdaError
from sfda_spacy.core.language import ENGLISH, languages_of, other_language
from sfda_spacy.core.records import Term
from sfda_spacy.formats import ReadOptions, read_records, write_rows
from sfda_spacy.formats.files.sources import split_ending
from sfda_spacy.formats.terms import TermSource, term_files, term_rows, with_vocabulary
from sfda_spacy.storage import output_path

from ..annotate.passes import files_of
from ..environment import prepare
from ..inputs.data import Data, like, open_notes, rejects, warning
from ..inputs.sampling import sample_records
from .encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, load_encoder
from .names import names_of, unlisted_names
from .pairs import Name
from .phrases import Site, concept_of
from .proposals import chosen
from .senses import Senses
from .short_forms import (
    MOSTLY,
    is_abbreviation,
    long_uses,
    other_long_forms,
    rivals_of,
    short_forms,
)
from .synonyms import synonyms
from .table import Cells, Remark, TermTable
from .words import Lexicon

MOST_TERMS = 5_000
MOST_CHARACTERS = 16_000_000
# Those that `--terms` reads.
FORMATS = ("csv", "tsv", "xlsx")

_NEVER = "your term, which no note uses"


def suggest_terms(
    notes: Any,
    terms: TermSource,
    output: str | Path | None = None,
    *,
    vocabulary: str | Path | None = None,
    model: str | Path | None = None,
    table: str | None = None,
    query: str | None = None,
    reading: ReadOptions = ReadOptions(),
    seed: int = 0,
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
) -> Any:
    """The rows of a term list, and more: the words that these notes use for its concepts.

    `notes` and `terms` are as for `find`, and `model` is a sentence encoder's name or folder. The
    rows come back in a table of the kind that `notes` is, or else as dicts, and `find` takes them
    as its terms. With `output`, they are written there and only counted.
    """
    format = None if output is None else _format(Path(output))
    data = open_notes(notes, table, query, output)
    read_records(data, reading)  # Refuses a missing input at once, and reads nothing yet.
    terms = with_vocabulary(terms, vocabulary)
    listed = _table_of(terms)

    def suggested(reject: OnError) -> tuple[list[Cells], list[str]]:
        texts = _sample(data, reading, reject, seed)
        prepare(gpu_id)
        return _suggested(texts, listed, model)

    if output is None or format is None:
        return like(notes, *suggested(warning(on_error)))
    inputs = [*files_of(data, Path(output), force), *reading.files, *term_files(terms)]
    with (
        output_path(output, force=force, inputs=inputs) as path,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        rows, names = suggested(reject)
        count = write_rows(rows, path, format, names)
    say(f"Wrote {output}. Pass it as --terms. It quotes the notes, so keep it private.")
    return count


def _format(output: Path) -> str:
    format = split_ending(output)[1].lstrip(".")
    if format not in FORMATS or output.suffix.lower() == ".gz":
        raise SfdaError(f"{output}: a term list is a table. End the name in .csv, .tsv or .xlsx.")
    return format


def _table_of(terms: TermSource) -> TermTable:
    if terms is None:
        raise SfdaError("There are no terms to start from. Pass --terms.")
    table = TermTable(term_rows(terms))
    count = sum(not term.excluded for term in table.terms)
    if not count:
        raise SfdaError("The term list is empty. Write one term on each line.")
    if count > MOST_TERMS:
        raise SfdaError(
            f"The term list has {count:,} terms, and `sfda terms` takes at most {MOST_TERMS:,}. "
            "Pass only the concepts that you are studying."
        )
    return table


def _sample(data: Data, reading: ReadOptions, reject: OnError, seed: int) -> list[str]:
    records, count = sample_records(
        read_records(data, reading, on_error=reject), MOST_CHARACTERS, seed
    )
    if len(records) < count:
        say(f"Using {len(records):,} of the {count:,} notes, drawn at random. Counts are of those.")
    if not (texts := [record.text for record in records if record.text.strip()]):
        raise SfdaError(f"{data}: no note has any text. Check --text-column.")
    return texts


def _suggested(
    texts: Sequence[str], table: TermTable, model: str | Path | None
) -> tuple[list[Cells], list[str]]:
    languages = languages_of(texts)
    is_english = languages == [ENGLISH] and not other_language(
        " ".join(term.text for term in table.terms)
    )
    encoder = load_encoder(str(model or (ENGLISH_ENCODER if is_english else MULTILINGUAL_ENCODER)))
    site = Site(texts, table.terms, Lexicon(languages))
    senses = Senses(site, encoder)
    names = names_of(site, encoder)
    spelt = [Name(text, concept) for concept, own in names.items() for text in own]
    found = [
        *unlisted_names(site, names),
        *short_forms(site, names, senses),
        *other_long_forms(site, names),
        *synonyms(site, spelt, encoder, is_english=is_english),
    ]
    proposals = chosen(found, site, table.refused())
    remarks = {term: _remark(term, names, senses) for term in table.terms if not term.excluded}
    sure = sum(proposal.is_sure for proposal in proposals)
    say(f"Added {sure:,} terms, and {len(proposals) - sure:,} to review, whose keep is no.")
    _warn_of(remarks)
    return table.with_proposals(proposals, remarks, site)


def _remark(term: Term, names: Mapping[str, list[str]], senses: Senses) -> Remark:
    site, concept = senses.site, concept_of(term)
    if not (uses := site.uses_of_term.get(term)):
        return Remark([], _NEVER)
    if not is_abbreviation(term.text):
        return Remark(uses)
    if not (own := names.get(concept)):
        is_ambiguous = bool(rivals_of(term.text, [], site))
        return Remark(uses, "your term, which has several senses: add its long form" * is_ambiguous)
    rivals = rivals_of(term.text, own, site)
    sense = senses.of(uses, own[0], long_uses(site, concept), rivals)
    if sense.unless:
        return Remark(uses, "your term, which has another sense near some words", sense.unless)
    if sense.share < MOSTLY:
        return Remark(uses, "your term, whose contexts often suggest another sense")
    return Remark(uses)


def _warn_of(remarks: Mapping[Term, Remark]) -> None:
    """By count alone, since a list that came from the notes may hold a patient's words."""
    unused = sum(not remark.uses for remark in remarks.values())
    doubtful = sum(bool(remark.uses and remark.reason) for remark in remarks.values())
    if unused:
        warn(f"Terms of yours that no note uses: {unused:,}. The column reason marks them.")
    if doubtful:
        warn(f"Terms of yours that may have another sense: {doubtful:,}. See the column reason.")
