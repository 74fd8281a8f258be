import pytest
from openpyxl import Workbook

from sfda_spacy import SfdaError
from sfda_spacy.core.records import Term
from sfda_spacy.formats.terms import read_terms

OBO = r"""format-version: 1.2

[Term]
id: HP:1
name: Fever ! a remark
synonym: "Pyrexia" EXACT layperson [x:1]
synonym: "\"Hot\" spell" EXACT []
synonym: "Warmth" RELATED []

[Term]
id: HP:2
name: Ague
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def rrf(cui, language, status, text, suppressed="N"):
    return f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||MSH|PT|D1|{text}|0|{suppressed}||\n"


@pytest.mark.parametrize(
    "line",
    ["* {}", "- {}", "•\t{}", "1. {}", "12)\t{}", "1.{}", "(a) {}", "- [ ] {}", "{},", "  * {};"]
    + ["- **{}**", "<b>{}</b>&nbsp;"],
)
def test_bullets_and_numbers_are_no_part_of_a_term(save, line):
    content = "\n".join(map(line.format, ["cough", "chest pain"]))
    assert read_terms(save("terms.txt", content)) == [Term("cough"), Term("chest pain")]


def test_term_may_begin_with_an_initial_or_a_number(save):
    terms = ["c. diff", "E. coli", "5-HT", "1.5 mg", "22q11 deletion", "ER-", "b.i.d."]
    assert read_terms(save("terms.txt", "\n".join(terms))) == list(map(Term, terms))


def test_every_visible_sheet_is_read(tmp_path):
    book = Workbook()
    book.active.append(["term", "concept"])
    book.active.append(["DM", "Diabetes"])
    book.create_sheet().append(["cough"])
    book.create_sheet()
    hidden = book.create_sheet()
    hidden.append(["old"])
    hidden.sheet_state = "hidden"
    book.save(tmp_path / "terms.xlsx")
    assert read_terms(tmp_path / "terms.xlsx") == [Term("DM", "Diabetes"), Term("cough")]


@pytest.mark.parametrize("name", ["hp.obo", "hp.txt"])
def test_obo_gives_names_and_exact_synonyms(save, name):
    wanted = [
        Term(text, "Fever", "HP:1", system="OBO") for text in ("Fever", "Pyrexia", '"Hot" spell')
    ]
    assert read_terms(save(name, OBO)) == wanted


@pytest.mark.parametrize("name", ["MRCONSO.RRF", "part.txt"])
def test_rrf_gives_unsuppressed_strings_under_the_preferred_one(save, name):
    french = rrf("C1", "FRE", "P", "Fièvre")
    rows = [("S", "Pyrexia"), ("P", "Fever"), ("S", "Fever NOS", "O")]
    content = french + "".join(rrf("C1", "ENG", *row) for row in rows)
    assert read_terms(save(name, content)) == [
        Term(t, "Fever", "C1", system="UMLS") for t in ("Pyrexia", "Fever")
    ]
    assert read_terms(save(name, french)) == [Term("Fièvre", "Fièvre", "C1", system="UMLS")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("MRSTY.RRF", "C1|T184|A2|Sign|AT1||\n", "MRCONSO"),
        ("a.txt", "diabet*", "wildcards"),
        ("a.csv", 'term\n"fever\ncough"', "line break"),
    ],
)
def test_list_that_would_find_nothing_is_refused(save, name, content, cause):
    with pytest.raises(SfdaError, match=cause):
        read_terms(save(name, content))


def test_synonyms_may_have_a_column_of_their_own_and_share_a_cell(save):
    content = "term,synonyms\nCML,t(9;22); chronic myeloid leukemia|CGL\ncough,\n"
    texts = ("CML", "t(9;22)", "chronic myeloid leukemia", "CGL")
    assert read_terms(save("a.csv", content)) == [*(Term(t, "CML") for t in texts), Term("cough")]
