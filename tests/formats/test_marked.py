import pytest

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import write_records

LINES = 'Has no <e> rash </e> today, Zed\nSays "ow" for <e> pain </e>\n'


def labels_of(records):
    return [span.negated for record in records for span in record.spans]


@pytest.mark.parametrize(
    "line",
    ["Has no <e> rash </e> today", "<e> Rash </e>", " a  <e>  b  </e> , c ", '"No <e> rash </e>"'],
)
def test_markers_can_be_put_back_exactly(read, line):
    [record] = read("a.tsv", line + "\n")
    text, [span] = record.text, record.spans
    assert f"{text[: span.start]}<e> {text[span.start : span.end]} </e>{text[span.end :]}" == line
    assert record.excerpt


@pytest.mark.parametrize(
    "content",
    [
        '1\tHas no <e> rash </e> today, Zed\n-1\tSays "ow" for <e> pain </e>\n',
        'Has no <e> rash </e> today, Zed\tNegated\nSays "ow" for <e> pain </e>\taffirmed\n',
        '"1"\t"Has no <e> rash </e> today, Zed"\n"-1"\t"Says ""ow"" for <e> pain </e>"\n',
        '1,"Has no <e> rash </e> today, Zed"\r\n-1,"Says ""ow"" for <e> pain </e>"\r\n',
        'TRUE;Has no <e> rash </e> today, Zed\n\nFALSE;"Says ""ow"" for <e> pain </e>"',
        'label\ttext\n1.0\tHas no <e> rash </e> today, Zed\n\u22121\tSays "ow" for <e> pain </e>\n',
    ],
)
def test_label_column_in_any_layout_equals_a_label_file(read, save, content):
    save("plain.labels", "1\n-1\n")
    expected = read("plain.tsv", LINES, labels=True)
    assert labels_of(expected) == [True, False]
    assert read("other.tsv", content, labels=True) == expected


def test_sentence_that_starts_with_no_has_no_label(read):
    assert read("a.tsv", "No, never <e> pain </e>\n")[0].text == "No, never pain"


def test_label_file_is_not_opened_without_labels(read, save):
    save("a.labels", b"\x1f\x8b broken")
    assert labels_of(read("a.tsv", LINES, labels=False)) == [None, None]


def test_label_column_is_hidden_without_labels(read):
    [record] = read("a.tsv", "1\tno <e> rash </e>\n", labels=False)
    assert (record.text, record.spans[0].negated) == ("no rash", None)


@pytest.mark.parametrize(("labels", "count"), [("1\n", 1), ("1\n-1\n1\n", 3)])
def test_label_file_of_the_wrong_length_is_refused(read, save, labels, count):
    save("a.labels", labels)
    with pytest.raises(SfdaError, match=rf"a\.labels.*has {count} labels for the 2 rows"):
        read("a.tsv", LINES, labels=True)


def test_bad_label_is_blamed_on_the_label_file(read, save):
    save("a.labels", "1\nperhaps\n")
    with pytest.raises(RecordError, match=r"a\.labels, line 2"):
        read("a.tsv", LINES, labels=True)


def test_skipped_row_does_not_shift_the_labels(read, save):
    save("a.labels", "1\n-1\n1\n")
    records = read("a.tsv", "<e> open.\n" + LINES, labels=True, on_error=lambda error: None)
    assert labels_of(records) == [False, True]


def test_zero_among_ones_is_ambiguous(read, save):
    save("a.labels", "1\n0\n")
    with pytest.raises(SfdaError, match="line 2.*--zero-means"):
        read("a.tsv", LINES, labels=True)
    assert labels_of(read("a.tsv", LINES, zero_means="affirmed")) == [True, False]
    assert labels_of(read("a.tsv", LINES, zero_means="unscored")) == [True, None]


def test_zero_before_a_minus_one_is_unscored(read, save):
    save("a.labels", "0\n-1\n")
    assert labels_of(read("a.tsv", LINES, labels=True)) == [None, False]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Zed has <e> pain and is better.", "not closed"),
        ("Zed has pain </e>", "no <e> before"),
        ("Zed <e> a <e> b </e>", "not closed"),
        ("Zed has pain", "marks 0"),
        ("Zed <e> a </e> <e> b </e>", "marks 2"),
        ("Zed <e> </e>", "empty"),
    ],
)
def test_bad_markers_name_the_line_and_not_the_text(read, line, cause):
    with pytest.raises(RecordError, match=f"a.tsv, line 3: .*{cause}") as caught:
        read("a.tsv", LINES + line)
    assert "Zed" not in caught.value.cause


def test_column_of_ids_is_not_taken_into_the_text(read):
    with pytest.raises(SfdaError, match="header row"):
        read("a.tsv", "n7\tno <e> rash </e>\nn8\thas <e> pain </e>\n")


def test_long_note_is_written_as_the_sentences_of_its_mentions(tmp_path):
    text = "All is well. " * 40 + "No\nrash today. " + "All is well. " * 40
    start = text.index("rash")
    records = [Record(text, spans=(Annotation(start, start + 4, negated=True),))]
    write_records(records, tmp_path / "a", "marked")
    assert (tmp_path / "a").read_text() == "1\tNo <e> rash </e> today.\n"


def test_semeval_has_one_label_a_line(tmp_path):
    spans = tuple(Annotation(0, 1, negated=value) for value in (True, False, None))
    write_records([Record("a", spans=spans)], tmp_path / "a", "semeval")
    assert (tmp_path / "a").read_text() == "1\n-1\n0\n"


def test_line_whose_closing_marker_the_tasks_extractor_dropped_is_read(read, capsys):
    records = read("test.tsv", "No <e> acute pneumonia\nHas <e> pain </e> today\nNo <e> rash \n")
    mentions = [record.text[s.start : s.end] for record in records for s in record.spans]
    assert mentions == ["acute pneumonia", "pain", "rash"]
    assert "line 1: has no </e>" in capsys.readouterr().err
