import json

import pytest

from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import write_records

SPAN = {"start": 3, "end": 7, "label": "PROBLEM", "code": "R21"}
NOTE = {"id": 7, "text": "No rash", "ward": {"floor": [1, None]}, "spans": [SPAN]}


def written(records, tmp_path):
    write_records(records, tmp_path / "out", "jsonl")
    return [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]


def test_every_input_key_is_kept(read, tmp_path):
    records = read("a.jsonl", json.dumps(NOTE))
    assert records[0].id == "7"
    assert written(records, tmp_path) == [NOTE]


def test_answers_are_added_without_losing_the_users_score(tmp_path):
    span = Annotation(3, 7, negated=False, score=0.25, extra={"score": 0.9})
    [note] = written([Record("No\u2028rash", spans=(span,))], tmp_path)
    assert note["spans"] == [
        {"start": 3, "end": 7, "negated": False, "score": 0.25, "cue": None, "input_score": 0.9}
    ]


def test_gold_is_hidden_without_labels(read):
    note = NOTE | {"spans": [SPAN | {"negated": True, "score": 1.0}], "times": [SPAN]}
    [record] = read("a.jsonl", json.dumps(note), labels=False)
    assert record.spans == (Annotation(3, 7, "PROBLEM", extra={"code": "R21"}),)
    assert record.times is None and "times" not in record.extra


def test_labels_of_the_other_task_reach_the_output(read, tmp_path):
    note = NOTE | {"times": [SPAN]}
    records = read("a.jsonl", json.dumps(note), labels=False, task="negation")
    assert written(records, tmp_path) == [note]


def test_spans_are_times_for_the_time_task(read):
    [record] = read("a.jsonl", json.dumps(NOTE), labels=True, task="time")
    assert (record.spans, record.times[0].label) == (None, "PROBLEM")


@pytest.mark.parametrize("indent", [None, 2])
def test_array_reads_like_lines(read, indent):
    lines = read("a.jsonl", f"{json.dumps(NOTE)}\n" * 2)
    assert read("b.jsonl", json.dumps([NOTE, NOTE], indent=indent)) == lines


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "Zed', "not valid JSON"),
        ('["Zed"]', "not a JSON object"),
        ('{"Zed is ill": 1}', 'no key named "text"'),
        ('{"id": 1, "Zed": "ill", "Quill": "well"}', 'no key named "text"'),
        ('{"text": ["Zed"]}', "not a string"),
        ('{"text": "Zed", "spans": [{"start": 0, "end": 9}]}', "outside its text"),
        ('{"text": "Zed", "spans": [{"start": -1, "end": 2}]}', "outside its text"),
        ('{"text": "Zed", "spans": [{"start": 2, "end": 1}]}', "ends before"),
        ('{"text": "Zed ", "spans": [{"start": 3, "end": 4}]}', "white space"),
        ('{"text": "Zed", "spans": [{"start": true, "end": 2}]}', "whole number"),
        ('{"text": "Zed", "spans": "Zed"}', "not a list"),
        ('{"text": "Zed \\ud83d"}', "surrogate"),
        ('{"text": "Zed", "by": "\\ud83d"}', "surrogate"),
        pytest.param('{"text": "Zed", "n": ' + "9" * 5000 + "}", "digits", id="digits"),
        pytest.param('{"text": "", "n": ' + "[" * 200 + "1" + "]" * 200 + "}", "nested", id="deep"),
        pytest.param("[" * 100_000, "nested", id="deeper"),
    ],
)
def test_bad_line_is_named_or_skipped(read, line, cause):
    content = f'{{"text": ""}}\n\n{line}\n{{"text": "fine"}}\n'
    with pytest.raises(RecordError, match=f"a.jsonl, line 3: .*{cause}") as caught:
        read("a.jsonl", content)
    assert "Zed" not in caught.value.cause
    errors = []
    assert read("a.jsonl", content, on_error=errors.append) == [Record(""), Record("fine")]
    assert len(errors) == 1
