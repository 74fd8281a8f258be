import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy import inference
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.workflows.inputs.mentions import with_mentions


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.txt"
    lines = ["pain", " Chest Pain ", "", "Crohn's disease", "C. diff", "M\u00e9ni\u00e8re"]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def recogniser(tmp_path_factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "SYMPTOM", "pattern": "dry cough"}])
    path = tmp_path_factory.mktemp("recogniser")
    nlp.to_disk(path)
    return str(path)


def found(text, **source):
    (record,) = with_mentions([Record(text)], **source)
    return [text[span.start : span.end] for span in record.spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No CHEST PAIN, some pain.", ["CHEST PAIN", "pain"]),
        ("chest\r\n  pain", ["chest\r\n  pain"]),
        ("chest\r\n\r\npain", ["pain"]),
        ("painless in Spain", []),
        ("fever/pain.Denies c. DIFF", ["pain", "c. DIFF"]),
        ("\U0001f912 \u0130 Crohn\u2019s\u00a0disease", ["Crohn\u2019s\u00a0disease"]),
        ("Me\u0301nie\u0300re", ["Me\u0301nie\u0300re"]),
        ("", []),
    ],
)
def test_longest_term_is_found_however_it_is_written(terms, text, expected):
    assert found(text, terms=terms) == expected


@given(before=st.text(), after=st.text())
def test_offsets_hold_among_any_characters(terms, before, after):
    (record,) = with_mentions([Record(f"{before}. pain .{after}")], terms=terms)
    assert (len(before) + 2, len(before) + 6) in [(span.start, span.end) for span in record.spans]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_term_list_is_read_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "terms.txt"
    path.write_bytes("\u0153dema\r\nrash\r\n".encode(encoding))
    assert found("\u0153dema and rash", terms=path) == ["\u0153dema", "rash"]


def test_own_mentions_are_kept_even_if_there_are_none(terms):
    records = [
        Record("pain", spans=()),
        Record("pain"),
        Record("a pain", spans=(Annotation(0, 1),)),
    ]
    filled = [[(s.start, s.end) for s in r.spans] for r in with_mentions(records, terms=terms)]
    assert filled == [[], [(0, 4)], [(0, 1)]]


def test_pipeline_entities_become_mentions_with_their_labels(recogniser):
    (record,) = with_mentions([Record("No dry cough.")], pipeline=recogniser)
    assert record.spans == (Annotation(3, 12, "SYMPTOM"),)


def test_long_note_reaches_the_pipeline_in_whole_sentences(recogniser, monkeypatch):
    monkeypatch.setattr(inference, "LONGEST_PIECE", 1000)
    assert found("He has a dry cough. " * 301, pipeline=recogniser) == ["dry cough"] * 301


def test_unusable_source_is_refused_before_any_record_is_read(tmp_path, terms, recogniser):
    (tmp_path / "empty.txt").write_text("\n \n")
    for source, message in [
        ({"terms": tmp_path / "empty.txt"}, "empty"),
        ({"terms": tmp_path / "missing.txt"}, "missing.txt"),
        ({"terms": terms, "pipeline": recogniser}, "only one"),
    ]:
        with pytest.raises(SfdaError, match=message):
            with_mentions([], **source)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", '"pain, chest",\nrash,\n,\n'), ("a.txt", '"pain, chest"\n"rash"\n')]
    + [("a.csv", "pain, chest\nrash\n")],
)
def test_term_list_from_a_spreadsheet_is_read(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert found("No pain, chest or rash", terms=tmp_path / name) == ["pain, chest", "rash"]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_term_table_with_another_name_for_its_terms_is_refused(tmp_path, name):
    (tmp_path / name).write_text("keyword,concept\npain,Pain\nrash,\n")
    with pytest.raises(SfdaError, match="none is named term"):
        with_mentions([], terms=tmp_path / name)


def test_term_list_with_a_second_column_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("pain\tC01\nrash\tC02\n")
    with pytest.raises(SfdaError, match="several columns"):
        with_mentions([], terms=tmp_path / "a.txt")
