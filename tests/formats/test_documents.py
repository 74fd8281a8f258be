"""Anafora, brat, CoNLL and TimeML."""

import anafora
import anafora.evaluate
import pytest

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import FOLDER_FORMATS, read_records, write_records

GOLD = "gold/ward/n.1/n.1.TimeNorm.gold.completed.xml"
TIMEML = """<?xml version="1.0"?>
<TimeML><DCT><TIMEX3 type="DATE" value="2020-01-02" functionInDocument="CREATION_TIME"/></DCT>\
<TEXT>A &amp; B never <EVENT eid="e1">fell</EVENT> <TIMEX3 type="DATE">today</TIMEX3>.</TEXT>\
<MAKEINSTANCE eventID="e1" polarity="NEG"/></TimeML>"""


def entities(*spans):
    inner = "".join(
        f"<entity><id>{number}</id><span>{span}</span><type>Year</type></entity>"
        for number, span in enumerate(spans)
    )
    return f"<data><annotations>{inner}</annotations></data>"


@pytest.fixture
def gold(save, tmp_path):
    save("gold/ward/n.1/n.1", "On\r\n19980306 or 99")
    save(GOLD, entities("4,8", "4,6;16,18"))
    return tmp_path / "gold"


def test_anafora_output_is_scored_by_anaforatools(gold, tmp_path):
    [record] = read_records(gold, labels=True, task="time")
    assert record.id == "ward/n.1"
    assert record.times[1] == Annotation(4, 18, "Year", fragments=((4, 6), (16, 18)))
    write_records([record], tmp_path / "out", "anafora")
    [(_, scores)] = anafora.evaluate.score_dirs(str(gold), str(tmp_path / "out"))
    assert (scores["*"].correct, scores["*"].f1()) == (2, 1.0)


def test_anafora_xml_is_not_opened_without_labels(gold, save):
    save(GOLD, "<broken")
    assert [record.times for record in read_records(gold)] == [None]


def test_gold_xml_is_preferred_and_two_others_are_ambiguous(gold, save, tmp_path):
    for who in ("ann", "bob"):
        save(GOLD.replace(".gold.", f".{who}."), entities())
    assert len(next(read_records(gold, labels=True)).times) == 2
    (tmp_path / GOLD).unlink()
    with pytest.raises(RecordError, match="2 TimeNorm files"):
        list(read_records(gold, labels=True))


def test_document_without_xml_is_not_taken_to_have_no_times(gold, save):
    save("gold/other/other", "In 1999")
    with pytest.raises(RecordError, match="other: has no labels"):
        list(read_records(gold, labels=True))


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (entities("4,80"), "outside its text"),
        (entities("4"), "pair of start and end"),
        ("<data>\n<annotations>", "line 2: not well-formed"),
        ('<!DOCTYPE data [<!ENTITY a "aaaa">]><data>&a;</data>', "never expanded"),
        ('<!DOCTYPE data [<!ENTITY a SYSTEM "n.1">]><data>&a;</data>', "never expanded"),
        pytest.param("<a>" * 500 + "</a>" * 500, "nested deeper", id="deep"),
    ],
)
def test_bad_xml_is_blamed_on_its_file(gold, save, xml, cause):
    save(GOLD, xml)
    with pytest.raises(RecordError, match=rf"completed\.xml.*{cause}"):
        list(read_records(gold, labels=True))


@pytest.mark.parametrize("format", sorted(FOLDER_FORMATS))
def test_ids_cannot_leave_the_output_folder_or_overwrite(tmp_path, format):
    ids = ["../up", str(tmp_path / "rooted"), "..", "a/../../b", "..\\c", "C:d", "e\0", "f" * 300]
    ids += [".hidden", "same", "same", "same", None]
    out = tmp_path / "deep" / "out"
    write_records([Record(str(n), id, times=()) for n, id in enumerate(ids)], out, format)
    assert all(out in path.parents for path in tmp_path.rglob("*") if path.is_file())
    assert sorted(int(record.text) for record in read_records(out)) == list(range(len(ids)))


def test_mentions_are_not_dropped_silently_by_anafora(tmp_path):
    with pytest.raises(SfdaError, match="only time entities"):
        write_records([Record("a", spans=(Annotation(0, 1),))], tmp_path / "out", "anafora")


def test_brat_negation_on_spans_and_on_events(read, save):
    lines = ["T1\tP 3 7\trash", "T2\tP 9 13\tpain", "T3\tP 15 19\titch", "E1\tP:T2"]
    save(
        "a.ann", "\n".join([*lines, "A1\tAssertion T1 absent", "M1\tNegation E1", "#1\tNote T1\t."])
    )
    text = "No rash, pain. Itch"
    assert [span.negated for span in read("a.txt", text)[0].spans] == [True, True, False]
    assert [span.negated for span in read("a.txt", text, labels=False)[0].spans] == [None] * 3
    assert len(read("a.txt", text, labels=True, task="time")[0].times) == 3
    assert read("a.txt", text, labels=False, task="time") == [Record(text, "a")]


def test_brat_offsets_survive_a_change_to_crlf(read, save):
    save("a.ann", "T1\tP 5 9\trash\n")
    assert read("a.txt", "A\r\nNo rash", labels=False)[0].spans == (Annotation(6, 10, "P"),)
    with pytest.raises(RecordError, match="a.ann, line 1: the offsets do not hold"):
        read("a.txt", "Something else")


@pytest.mark.parametrize("tags", ["O B-P I-P B-P", "O B-P E-P S-P", "O I-P L-P U-P", "O P P B-P"])
def test_conll_tag_schemes(read, tags):
    rows = zip(["No", "chest", "pain", "rash"], tags.split(), strict=True)
    content = "-DOCSTART- -X- O\n\n" + "".join(f"{word} X {tag}\n" for word, tag in rows)
    spans = (Annotation(3, 13, "P"), Annotation(14, 18, "P"))
    assert read("a.conll", content) == [Record("No chest pain rash", spans=spans)]
    assert read("a.conll", content, labels=True, task="time")[0].times == spans


def test_timeml_events_times_and_creation_date(read):
    [record] = read("a.tml", TIMEML, labels=True)
    assert record.text == "A & B never fell today."
    assert record.spans == (Annotation(12, 16, "EVENT", negated=True, extra={"eid": "e1"}),)
    assert record.times == (Annotation(17, 22, "DATE"),)
    assert record.extra == {"creation_date": "2020-01-02"}
    [record] = read("a.tml", TIMEML, labels=False)
    assert (record.times, record.spans[0].negated) == (None, None)


@pytest.mark.parametrize(("gap", "offsets"), [("\n", "3 8;9 13"), (" \r\n", "3 9;11 15")])
def test_brat_span_across_a_line_break_is_written_in_fragments(tmp_path, gap, offsets):
    text = f"No chest{gap}pain"
    record = Record(text, "a", spans=(Annotation(3, len(text), "P", negated=True),))
    write_records([record], tmp_path, "brat")
    assert (tmp_path / "a.ann").read_text().startswith(f"T1\tP {offsets}\tchest ")
    assert list(read_records(tmp_path, labels=True)) == [record]
