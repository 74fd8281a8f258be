"""Every vocabulary here is made up, in the layout of a real one."""

import json
import shutil
import tracemalloc

import pandas as pd
import pytest
from typer.main import get_command

from sfda_spacy import SfdaError, annotate, find
from sfda_spacy.cli import app
from sfda_spacy.core.records import Term
from sfda_spacy.formats.terms import read_terms, term_rows, with_vocabulary
from sfda_spacy.workflows.find.omop import is_snomed

# This id has the check digit of a SNOMED code.
LOOKALIKE = next(str(n) for n in range(9_100_000, 9_100_010) if is_snomed(str(n)))
CONCEPTS = [
    ("9001", "Anticoagulant", ""),
    ("9002", "warfarin", ""),
    ("9003", "heparin", ""),
    ("9004", "dicoumarol", "D"),
    ("9005", '"Open quote', ""),
    (LOOKALIKE, "Fever", ""),
]


def tabbed(*rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.fixture
def athena(save):
    header = ("concept_id", "concept_name", "vocabulary_id", "invalid_reason")
    save("athena/CONCEPT.csv", tabbed(header, *((a, b, "Demo", c) for a, b, c in CONCEPTS)))
    synonyms = [("9002", "Coumadin", "4180186"), ("9002", "warfarina", "4182511")]
    synonyms += [("9004", "dicumarol", "4180186"), (LOOKALIKE, "Pyrexia (finding)", "4180186")]
    header = ("concept_id", "concept_synonym_name", "language_concept_id")
    save("athena/CONCEPT_SYNONYM.csv", tabbed(header, *synonyms))
    pairs = [("9001", child) for child in ("9001", "9002", "9003", "9004")]
    header = ("ancestor_concept_id", "descendant_concept_id")
    return save("athena/CONCEPT_ANCESTOR.csv", tabbed(header, *pairs)).parent


def texts(terms, vocabulary=None):
    return [term.text for term in read_terms(with_vocabulary(terms, vocabulary))]


def test_athena_is_read_as_a_folder_a_file_or_an_archive(athena):
    wanted = ["Anticoagulant", "warfarin", "Coumadin", "heparin", '"Open quote', "Fever"]
    for path in (athena, athena / "CONCEPT.csv", shutil.make_archive(athena, "zip", athena)):
        assert texts(path) == [*wanted, "Pyrexia (finding)", "Pyrexia"]
        assert texts([9001], path) == wanted[:4]
    assert Term("Coumadin", "warfarin", "9002", system="OMOP") in read_terms(athena)


@pytest.mark.parametrize(
    ("content", "concept"),
    [
        ("9001\n", "Anticoagulant"),
        ("- OMOP:9001\n", "Anticoagulant"),
        ("concept_id\n9001.0\n", "Anticoagulant"),
        ("9001 Blood thinner\n", "Blood thinner"),
        ("9001,Blood thinner\n", "Blood thinner"),
        ("Our drugs\nConcept;Concept ID;keep\nBlood thinner;9001;yes\nOld;1;no\n", "Blood thinner"),
        ("Id,Code,Name,Exclude,Descendants\n9001,X1,Thinner,false,true\n", "Thinner"),
    ],
)
def test_id_takes_its_synonyms_and_descendants_as_one_concept(save, athena, content, concept):
    notes = ["On Coumadin.", "No heparin. Fever."]
    rows = find(notes, save("ids.csv", content), vocabulary=athena)
    assert [(row["concept"], row["concept_id"], row["status"]) for row in rows] == [
        (concept, "9001", "present"),
        (concept, "9001", "absent"),
    ]


def test_list_may_add_terms_and_exclude_a_branch(save, athena):
    terms = read_terms(with_vocabulary(["9001", "!9002", "type 2 diabetes"], athena))
    assert [t.text for t in terms if not t.excluded] == [
        "Anticoagulant",
        "heparin",
        "type 2 diabetes",
    ]
    table = save("a.csv", "term,concept_id\nUFH,9003\nB12,\n")
    assert texts(table, athena) == ["UFH", "heparin", "B12"]
    assert texts(save("a.txt", "9003, 9002"), athena) == ["heparin", "warfarin", "Coumadin"]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        (["9001", "7777"], "lacks .* 1 of the ids: 7777"),
        (["9004"], "retired"),
        (["fever"], "has no ids"),
        (None, "as --terms"),
    ],
)
def test_vocabulary_that_cannot_be_used_is_refused(athena, terms, cause):
    with pytest.raises(SfdaError, match=cause):
        find(["Fever."], terms, vocabulary=athena)


def test_ids_without_a_vocabulary_or_with_a_term_list_for_one_are_refused(save):
    ids = save("ids.csv", "concept_id\n9001\n")
    with pytest.raises(SfdaError, match="--vocabulary"):
        texts(ids)
    with pytest.raises(SfdaError, match="is no vocabulary"):
        texts(ids, save("terms.txt", "fever"))


def test_only_athenas_ids_reach_note_nlp(save, athena):
    def ids(terms, **more):
        rows = find([{"id": "1", "text": "Fever."}], terms, format="omop", **more)
        return [row["note_nlp_concept_id"] for row in rows]

    assert ids(athena) == ids([LOOKALIKE], vocabulary=athena) == [int(LOOKALIKE)]
    for content in ("code,description\n78060,Fever\n", "cui,name\n9001,Fever\n"):
        assert ids(save("a.csv", content)) == [0]
        assert ids([cells for cells, _ in term_rows(save("a.csv", content))]) == [0]


def test_run_into_a_file_keeps_the_vocabulary_safe(save, athena, tmp_path):
    notes, ids = save("notes.txt", "On warfarin."), save("ids.txt", "9001")
    assert find(notes, ids, tmp_path / "a.csv", vocabulary=athena) == 1
    annotate("clinical", notes, tmp_path / "a.jsonl", terms=ids, vocabulary=athena)
    assert "Anticoagulant" in (tmp_path / "a.jsonl").read_text()
    with pytest.raises(SfdaError, match="input"):
        find(notes, ids, athena / "CONCEPT_SYNONYM.csv", vocabulary=athena, force=True)


def test_every_command_with_terms_takes_a_vocabulary():
    for command in get_command(app).commands.values():
        names = {parameter.name for parameter in command.params}
        assert ("terms" in names) == ("vocabulary" in names), command.name


def test_memory_follows_what_is_kept(athena):
    texts([9001], athena)
    for name, row in (("CONCEPT", "{0}\tOther {0}\tDemo\t\n"), ("CONCEPT_ANCESTOR", "{0}\t{0}\n")):
        with (athena / f"{name}.csv").open("a") as file:
            file.writelines(map(row.format, range(100_000, 130_000)))
    tracemalloc.start()
    assert len(texts([9001], athena)) == 4
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000


def test_obo_is_followed_down_through_a_cycle(save):
    stanzas = [(3, "Grandchild", 2), (1, "Root", 3), (2, "Child", 1), (4, "Other", 9)]
    obo = "".join(
        f"[Term]\nid: X:{n}\nname: {name}\nis_a: X:{up} ! x\n\n" for n, name, up in stanzas
    )
    assert texts(["x_1"], save("a.obo", obo)) == ["Root", "Child", "Grandchild"]


def test_umls_is_followed_within_one_source(save):
    names = "".join(f"C{n}|ENG|P|L|PF|S|Y|A||||MSH|PT|D|name {n}|0|N||\n" for n in range(1, 5))
    links = [(1, 2, "MSH"), (2, 3, "MSH"), (2, 4, "OTHER")]
    save("u/META/MRREL.RRF", "".join(f"C{a}|||CHD|C{b}||||R||{s}|{s}|||N||\n" for a, b, s in links))
    folder = save("u/META/MRCONSO.RRF", names).parents[1]
    assert texts(["C1"], folder) == ["name 1", "name 2", "name 3"]


ICD = [("D64.9", "Anemia, unspecified"), ("I10", "Essential (primary) hypertension")]


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{bare:8}{name}"),
        ("", "{code} {name}"),
        ("", "{code}\t{name}"),
        ("", '{code},"{name}"'),
        ("", "00001 {bare:7} 1 {code:60} {name}"),
        ("", "4;T;X;03;D60;{code};{code};{bare};{name};Other;;"),
        ("ICD table\nCODE;SHORT DESCRIPTION;LONG DESCRIPTION\n", "{code};Short;{name}"),
        ("icd_code,icd_version,long_title\n", '{bare},10,"{name}"'),
    ],
)
def test_icd_tables_in_their_usual_layouts(save, header, line):
    lines = (line.format(code=code, bare=code.replace(".", ""), name=name) for code, name in ICD)
    path = save("icd.txt", header + "\n".join(lines))
    assert texts(path) == [ICD[0][1], "Anemia", ICD[1][1], "Essential hypertension"]
    assert texts(["D64"], path) == texts(["d64.9"], path) == [ICD[0][1], "Anemia"]


def test_terms_that_look_like_codes_are_terms(save):
    terms = ["B12 deficiency", "T12 fracture", "100 day cough"]
    assert texts(save("a.txt", "\n".join(terms))) == terms


def test_medcat_names_stand_under_the_preferred_one(save):
    rows = [{"cui": "C1", "name": "CKD|kidney disease", "name_status": "A"}]
    rows += [{"cui": "C1", "name": "Renal failure", "name_status": "P"}]
    wanted = ("CKD", "kidney disease", "Renal failure")
    for source in (pd.DataFrame(rows), save("a.csv", pd.DataFrame(rows).to_csv(index=False))):
        assert read_terms(source) == [Term(t, wanted[2], "C1", system="MedCAT") for t in wanted]


def test_medspacy_rules_give_literals_and_listed_wordings(save, capsys):
    pattern = [{"LOWER": {"IN": ["atrial", "a"]}, "OP": "?"}, {"LOWER": "fib"}]
    rules = [{"literal": "AF", "category": "AFIB", "pattern": pattern}]
    rules += [{"literal": "stroke", "category": "CVA", "pattern": "cva|stroke"}]
    terms = read_terms(save("a.json", json.dumps({"target_rules": rules}, indent=1)))
    assert terms == [
        *(Term(t, "AFIB") for t in ("AF", "atrial fib", "a fib", "fib")),
        Term("stroke", "CVA"),
    ]
    assert "1 rules have a pattern" in capsys.readouterr().err


@pytest.mark.parametrize("header", ["term,concept", "name,cui", "description,code"])
def test_row_that_is_not_kept_is_skipped(save, header):
    content = f"{header},Keep\nfever,A01,yes\ncough,A02, No\nrash,A03,\nitch,A04,FALSE\n"
    assert texts(save("a.csv", content)) == ["fever", "rash"]
    with pytest.raises(SfdaError, match="line 6.*neither yes nor no"):
        texts(save("a.csv", content + "pain,A05,maybe\n"))
