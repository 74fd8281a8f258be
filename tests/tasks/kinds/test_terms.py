import pickle

import pytest
import spacy
from openpyxl import Workbook

from sfda_spacy import SfdaError
from sfda_spacy.core.records import Record, Term
from sfda_spacy.formats.terms import read_terms
from sfda_spacy.inference import annotate_records

WANTED = [Term("pain, chest", "Angina", "7"), Term("DM", "Diabetes")]
ROWS = [["term", "concept", "concept_id"], ["pain, chest", "Angina", 7], ["DM", "Diabetes", None]]


@pytest.mark.parametrize(
    "content",
    [
        'term,concept,concept_id\n"pain, chest",Angina,7\nDM,Diabetes,\n',
        "Concept ID;Concept;TERM\r\n7;Angina;pain, chest\r\n;;\r\n;Diabetes; DM \r\n",
        "Our terms\n\nterm\tconcept\tconcept_id\tnote\npain, chest\tAngina\t7\tx\nDM\tDiabetes\n",
        'term, concept, concept_id\n"pain, chest", Angina, 7\nDM, Diabetes\n',
    ],
)
@pytest.mark.parametrize("name", ["terms.csv", "terms.txt"])
def test_table_is_read_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode("utf-8-sig"))
    assert read_terms(tmp_path / name) == WANTED


def test_workbook_and_rows_are_read_like_a_file(tmp_path):
    book = Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    assert read_terms(tmp_path / "terms.xlsx") == WANTED
    assert read_terms([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]) == WANTED


def test_id_that_pandas_wrote_as_a_float_is_whole_but_an_icd_code_stays():
    rows = [{"term": "gout", "concept_id": id} for id in ("440674.0", "274.0")]
    assert [term.concept_id for term in read_terms(rows)] == ["440674", "274.0"]


def test_exclusion_is_marked_by_its_concept_or_a_sign():
    terms = read_terms(["a", "! b", {"term": "c", "concept": "Exclude"}])
    assert [(t.text, t.excluded) for t in terms] == [("a", False), ("b", True), ("c", True)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fever,Fever\nDM,Diabetes\n", "header term,concept"),
        ("term,concept\n", "empty"),
        ("term,concept\n,Fever\n", "line 2: the row has no term"),
        ("term,concept\npain, chest,Angina\n", "line 2: more cells"),
        ('term,concept\n"fever,Fever\n', "line 2: a quote"),
        ("x" * 501, "at most 500"),
    ],
)
def test_bad_list_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "terms.csv").write_text(content)
    with pytest.raises(SfdaError, match=message):
        read_terms(tmp_path / "terms.csv")


def test_saved_pipeline_finds_concepts_after_the_file_is_deleted(tmp_path):
    (tmp_path / "terms.csv").write_text("term,concept,concept_id\nsmoker,Smoking,42\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_terms", config={"terms": str(tmp_path / "terms.csv")})
    nlp.add_pipe("sfda_negation_cues")
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "terms.csv").unlink()
    for copy in (spacy.load(tmp_path / "model"), pickle.loads(pickle.dumps(nlp))):
        doc = copy("A nonsmoker.")
        [span] = doc.spans["sfda_mentions"]
        assert (span.label_, span.id_, span.kb_id_) == ("Smoking", "Smoking", "42")
        assert (span.start_char, span._.is_negated) == (5, True)


def test_exact_and_unless_are_read_from_a_table_and_saved_with_a_pipeline(tmp_path):
    (tmp_path / "terms.csv").write_text("term,Exact,unless\nscar,Yes,\nMS,,echo; mitral valve\n")
    wanted = [Term("scar", exact=True), Term("MS", unless=("echo", "mitral valve"))]
    rows = [{"term": "scar", "exact": True}, {"term": "MS", "unless": ["echo", "mitral valve"]}]
    assert read_terms(tmp_path / "terms.csv") == read_terms(rows) == wanted
    nlp = spacy.blank("en")
    saved = nlp.add_pipe("sfda_terms", config={"terms": str(tmp_path / "terms.csv")}).to_bytes()
    assert nlp.add_pipe("sfda_terms", name="copy").from_bytes(saved).matcher.terms == wanted


def test_exact_that_is_neither_yes_nor_no_is_refused():
    with pytest.raises(SfdaError, match='"exact" is neither yes nor no'):
        read_terms([{"term": "scar", "exact": "mostly"}])


def test_term_and_match_reach_a_record_through_a_pipeline_that_needs_documents():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("sfda_terms", config={"terms": ["anemia"]})
    nlp.add_pipe("sfda_negation_cues")
    doc = nlp("No anaemia.")
    [span] = doc.spans["sfda_mentions"]
    assert (span._.sfda_term, span._.sfda_match) == ("anemia", "british")
    [record] = annotate_records(nlp, [Record("No anaemia.")])
    assert [(one.extra["term"], one.extra["match"]) for one in record.spans] == [
        ("anemia", "british")
    ]
