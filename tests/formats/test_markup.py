import pytest
from from_rows import records_from_rows

from sfda_spacy.core.records import Annotation
from sfda_spacy.formats import as_saved, fields_of, read_records, write_records

RTF = r"{\rtf1\ansi{\fonttbl{\f0\fcharset0 Cough Sans;}}{\*\generator x;}\f0 "
MARKED_UP = {
    "<p>No fever</p>\n<p>Cough present</p>": "No fever\n\nCough present",
    "No fever<br>Cough present": "No fever\nCough present",
    "No&nbsp;fever &amp; <B>Cough</B>, BP <90 or >160": "No fever & Cough, BP <90 or >160",
    '<style>p {}</style><!-- x --><div class="a">Has:</div><ul><li>Cough</ul>': "Has:\n- Cough",
    "<table><tr><td>No fever<td>x<tr><td>Cough</table>": "No fever\tx\nCough",
    r"{\rtf1\ansi No fever\par Cough present\par}": "No fever\nCough present\n",
    RTF + r"tor\'e1cico \u8805? 2 {\b Cough}\line}": "torácico ≥ 2 Cough\n",
    RTF + r"\u-10178?\u-8942? \uc0\u233 Cough}": "\U0001f912 éCough",
    r"No fever.\nCough\r\n\tn\\a": "No fever.\nCough\r\n\tn\\a",
    r"P:\nCough": "P:\nCough",
    r"No fever\.br\Cough": "No fever\nCough",
    r"{\\rtf1 No fever\\par\nCough}": "No fever\nCough",
}


def one(text, **keys):
    return next(records_from_rows([{"text": text, **keys}], labels=None))


@pytest.mark.parametrize("saved", MARKED_UP)
def test_markup_reads_as_plain_text_and_offsets_count_the_saved_text(saved):
    record = one(saved)
    assert record.text == MARKED_UP[saved]
    start = record.text.index("Cough")
    fields = fields_of(record.with_layer("spans", [Annotation(start, start + 5)]))
    assert fields == {
        "text": saved,
        "spans": [{"start": (at := saved.rindex("Cough")), "end": at + 5}],
    }


@pytest.mark.parametrize(
    "text",
    [
        "a <b and c> d",
        "Seen by <NAME> at AT&T; K <3.5",
        r"See C:\new\report.doc",
        r"No n\v\d",
        r"r\o MI",
    ],
)
def test_text_that_only_looks_like_markup_is_left_alone(text):
    assert (one(text).text, one(text).saved) == (text, None)


def test_span_takes_in_the_whole_of_an_escaped_letter():
    record = one("caf&eacute; au lait").with_layer("spans", [Annotation(0, 4)])
    assert as_saved(record).spans == (Annotation(0, 11),)


@pytest.mark.parametrize("format", ["jsonl", "csv", "spacy"])
def test_given_offsets_come_back_unchanged(tmp_path, format):
    record = one("<p>No <b>rash</b></p>", spans=[{"start": 6, "end": 17}])
    assert record.spans == (Annotation(3, 7),)
    write_records([record], tmp_path / f"a.{format}", format)
    [again] = read_records(tmp_path / f"a.{format}")
    assert (again, as_saved(again).spans) == (record, (Annotation(6, 17),))


def test_span_inside_a_tag_shows_that_the_tag_is_text():
    assert one("<b>rash</b>", spans=[{"start": 0, "end": 3}]).text == "<b>rash</b>"


def test_time_cues_follow_the_saved_text_too():
    cue = {"start_char": 8, "end_char": 12, "mentions": [[0, 4]]}
    fields = fields_of(one("<p>Rash in 2019</p>", sfda_time_cues=[cue]))
    assert fields["sfda_time_cues"] == [{"start_char": 11, "end_char": 15, "mentions": [[3, 7]]}]


@pytest.mark.parametrize("unclosed", ["<!--", '<a href="x>', "<b x="])
def test_tag_that_never_closes_swallows_no_text(unclosed):
    assert one(f"<p>Well</p>{unclosed} no rash").text == f"Well\n\n{unclosed} no rash"


@pytest.mark.parametrize("word", [r"\footnote", r"\*\footnote"])
def test_rtf_footnote_is_read_after_the_body(word):
    saved = RTF + r"No fever{\chftn{" + word + r"\pard{\chftn}Has {\b rash}}} or cough.}"
    spans = [{"start": saved.index(w), "end": saved.index(w) + len(w)} for w in ("rash", "cough")]
    record = one(saved, spans=spans)
    assert record.text == "No fever or cough.\n\nHas rash\n"
    assert {record.text[span.start : span.end] for span in record.spans} == {"rash", "cough"}
    start, end = record.saved.to_saved((20, 23))
    assert saved[start:end] == "Has"
