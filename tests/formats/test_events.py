import json
import re
from dataclasses import replace

import pytest

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.formats import ReadOptions, read_records, write_records

TOKENS = 'She\tO\nfell\tEVENT\nscreaming\tEVENT\n"\tO\n\nNote\tO\nthis\tO\n'
XMI = (
    '<xmi:XMI xmlns:xmi="x" xmlns:c="c"><c:EVENT begin="12" end="17" polarity="NEG"/>'
    '<c:EVENT begin="3" end="7" polarity="POS"/><c:Sofa sofaString="😀 Fell. No fever."/></xmi:XMI>'
)
NOTE = Record(
    "No rash. She fell, then slept.",
    "n1",
    spans=(Annotation(3, 7, "PROBLEM", negated=True),),
    events=(
        Annotation(3, 7, "EVENT", negated=True, score=0.75, extra={"negation_score": 0.5}),
        Annotation(13, 17, "EVENT", score=0.5),
        Annotation(24, 29, "EVENT", score=0.25),
    ),
    relations=(Relation(1, 2, "before", 0.5, "model"), Relation(2, 0, "is_included", 1.0, "dates")),
    date="2024-03-01",
)


def words(record):
    return [record.text[event.start : event.end] for event in record.events]


def line(**fields):
    return json.dumps({"text": "Fell, then slept."} | fields)


def events(*places):
    return [{"start": start, "end": end} for start, end in places]


@pytest.mark.parametrize(
    "content",
    [
        TOKENS,
        "token\ttag\n" + TOKENS,
        TOKENS.replace('"', '""""').replace("\n", "\r\n"),
        re.sub(r"\S+", r'"\g<0>"', TOKENS.replace('"', '""')),
    ],
)
def test_tsv_of_tokens_is_conll_and_each_bare_tag_is_an_event(read, content):
    first, second = read("book.tsv", content, task="events")
    assert (first.text, words(first)) == ('She fell screaming "', ["fell", "screaming"])
    assert second.events == ()


def test_bio_tags_of_any_type_join_into_events_but_times_do_not(read):
    (record,) = read("a.conll", "threw B-Act\nup I-Act\ntoday B-TIMEX3\n", task="events")
    assert record.events == (Annotation(0, 8, "EVENT"),)


def test_table_of_one_word_notes_is_not_conll(read):
    rows = "text\tgroup\n" + "Well\tO\n" * 5
    assert [record.text for record in read("a.tsv", rows)] == ["Well"] * 5


def test_e3c_folder_gives_whole_documents_with_events_in_text_order(save):
    (record,) = read_records(save("e3c/a.xml", XMI).parent, task="events", labels=True)
    assert words(record) == ["Fell", "fever"]
    assert [event.negated for event in record.events] == [False, True]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.tsv", TOKENS), ("a.xml", XMI), ("a.jsonl", line(events=events((0, 4))))],
)
def test_events_stay_unread_without_labels(read, name, content):
    record = read(name, content, task="events", labels=False)[0]
    assert (record.events, record.spans, record.extra) == (None, None, {})


def test_spans_count_as_events_only_if_labelled_so(read):
    def given(label):
        return line(spans=[{"start": 0, "end": 4, "label": label}])

    assert words(read("a.jsonl", given("EVENT"), task="events", labels=True)[0]) == ["Fell"]
    with pytest.raises(SfdaError, match="has no events labels"):
        read("a.jsonl", given("DRUG"), task="events", labels=True)


def test_relations_follow_their_events_into_text_order(read):
    links = [{"head": 0, "tail": 1, "label": "AFTER"}]
    content = line(events=events((11, 16), (0, 4)), relations=links)
    (record,) = read("a.jsonl", content, task="ordering", labels=True)
    assert (words(record), record.relations) == (["Fell", "slept"], (Relation(1, 0, "after"),))
    assert read("a.jsonl", content, task="ordering", labels=False)[0].relations == (Relation(1, 0),)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"head": 0, "tail": 2}, "record's 2 events"),
        ({"head": -1, "tail": 0}, "counted from 0"),
        ({"head": 1, "tail": 1}, "two different"),
        ({"head": "e1", "tail": 1}, "positions of two events"),
        ({"head": 0, "tail": 1, "label": "causes"}, "none of these: before"),
    ],
)
def test_bad_relation_is_refused_with_its_line(read, link, cause):
    with pytest.raises(RecordError, match=f"line 1: .*{cause}"):
        read("a.jsonl", line(events=events((0, 4), (11, 16)), relations=[link]), task="ordering")


@pytest.mark.parametrize("task", [None, "negation", "time"])
def test_keys_of_the_users_own_pass_through_other_tasks(read, tmp_path, task):
    content = line(events=events((90, 80)), relations="mother", date="last week")
    write_records(read("a.jsonl", content, task=task), tmp_path / "b.jsonl", "jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_text()) == json.loads(content)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet", "spacy"])
def test_events_relations_and_date_survive_a_round_trip(tmp_path, format):
    empty = Record("Well.", "n2", events=(), relations=())
    path = tmp_path / f"a.{format}"
    write_records([NOTE, empty], path, format)
    first, second = read_records(path, labels=None)
    assert (first.relations, first.date) == (NOTE.relations, NOTE.date)
    assert [replace(item, extra={}) for item in first.events] == [
        replace(item, extra={}) for item in NOTE.events
    ]
    assert float(first.events[0].extra["negation_score"]) == 0.5
    assert [(span.label, span.negated) for span in first.spans] == [("PROBLEM", True)]
    assert (second.events, second.relations, second.date) == ((), (), None)
    asked = next(read_records(path, task="ordering"))
    assert asked.relations == (Relation(1, 2), Relation(2, 0))
    assert next(read_records(path, task="events")).events is None


def test_brat_keeps_events_apart_from_mentions(tmp_path):
    write_records([NOTE], tmp_path, "brat")
    (record,) = read_records(tmp_path, labels=None)
    assert [event.negated for event in record.events] == [True, None, None]
    assert record.relations == (Relation(1, 2, "before"), Relation(2, 0, "is_included"))
    assert record.spans == NOTE.spans
    ids = [row.split("\t")[0] for row in (tmp_path / "n1.ann").read_text().splitlines()]
    assert len(ids) == len(set(ids))


def test_brat_from_elsewhere_gives_its_triggers(read, save):
    rows = ["T1\tAct 0 4", "T2\tWord 6 10", "T3\tAct 11 16", "E1\tAct:T1", "E2\tAct:T3"]
    save("a.ann", "\n".join([*rows, "R1\tBEFORE Arg1:E1 Arg2:E2", "R2\tCause Arg1:E2 Arg2:E1"]))
    (record,) = read("a.txt", "Fell, then slept.", task="ordering")
    assert (words(record), record.relations) == (["Fell", "slept"], (Relation(0, 1, "before"),))


def test_conll_output_cuts_tokens_at_events(tmp_path):
    found = (Annotation(3, 11), Annotation(9, 11), Annotation(18, 26))
    record = Record("He threw up. Then admitted-again.", events=found)
    write_records([record], tmp_path / "a.conll", "conll")
    again = read_records(tmp_path / "a.conll", task="events", labels=True)
    assert [words(sentence) for sentence in again] == [["threw up"], ["admitted"]]


def test_page_draws_an_event_once_and_lists_its_order(tmp_path):
    write_records([replace(NOTE, text=NOTE.text.replace("fell", "<br>"))], tmp_path / "a", "html")
    page = (tmp_path / "a").read_text()
    assert page.count("<mark") == 3 and "event 0, negated" in page
    assert "<td>&lt;br&gt; (1)<td>before<td>slept (2)" in page


def test_real_event_corpora_are_read_whole(corpora):
    def count(folder):
        records = read_records(corpora / folder, ReadOptions(), task="events", labels=True)
        return sum(len(record.events) for record in records)

    assert (count("events/litbank"), count("upstream/e3c")) == (5200, 2042)
