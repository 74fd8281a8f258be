from itertools import product

import openpyxl
import pytest
import spacy
import tiny
from hypothesis import given
from hypothesis import strategies as st
from sheets import filled, read_labelled, rows_of, save
from typer.testing import CliRunner

from sfda_spacy import SfdaError, adapt, evaluate
from sfda_spacy.adaptation.criteria.strategies import BUILT_IN
from sfda_spacy.cli import app
from sfda_spacy.core.errors import Place
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation.sheets.keys import Question, displayed, question_of
from sfda_spacy.workflows.query.audit import as_in_notes
from sfda_spacy.workflows.query.main import query

FORMATS = ["xlsx", "csv", "jsonl"]


def rules(factory, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    return nlp


@pytest.fixture(scope="module")
def cues():
    return rules("sfda_negation_cues")


@pytest.fixture(scope="module")
def lexicon():
    return rules("sfda_time_lexicon")


@pytest.fixture(scope="module")
def models(negation_pipeline, time_pipeline):
    return {"negation": spacy.load(negation_pipeline), "time": spacy.load(time_pipeline)}


def label(path, *labels):
    rows = rows_of(path)
    for row, value in zip(rows, labels, strict=False):
        row.get("spans", [row])[0]["negated" if "spans" in row else "label"] = value
    return save(path, rows)


def mentions(records):
    return [(record.text, record.spans[0].start, record.spans[0].end) for record in records]


@pytest.mark.parametrize("format", FORMATS)
def test_half_finished_sheet_reads_back_with_its_exact_text(cues, tmp_path, format):
    text = "=1+1 _x000D_ \x0bNo\r\n\tβ [[fever]]  "
    span = {"start": text.index("fever"), "end": text.index("fever") + 5}
    other = {"text": "Has cough.", "spans": [{"start": 4, "end": 9}]}
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": text, "spans": [span]}, other])
    sheet = tmp_path / f"sheet.{format}"
    assert query(cues, notes, sheet) == 2
    first = ["fever" in row["text"] for row in rows_of(sheet)]
    label(sheet, *("Negated " if ours else None for ours in first))
    (record,) = read_labelled(sheet, "negation")
    assert mentions([record]) == [(text, span["start"], span["end"])]
    assert record.spans[0].negated is True


@given(st.text(" \n\r\x01_x0a[]é>", min_size=1), st.data())
def test_any_text_survives_a_cell(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    span = data.draw(st.none() | st.tuples(st.just(start), st.integers(start + 1, len(text))))
    if span or displayed(text):
        question = Question(1, "negation", "random", text, span)
        shown = [displayed(question.marked)]
        assert question_of(question.key, shown, Place("sheet"), exact=False) == question


def test_no_cell_is_a_formula(cues, tmp_path):
    note = {"id": "=A1", "text": "=cmd no rash", "spans": [{"start": 8, "end": 12}]}
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [note])
    for name in ("sheet.csv", "sheet.xlsx"):
        query(cues, notes, tmp_path / name)
    assert not any(cell.startswith("=") for cell in rows_of(tmp_path / "sheet.csv")[0].values())
    assert "f" not in [
        c.data_type for c in openpyxl.load_workbook(tmp_path / "sheet.xlsx").active[2]
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_damaged_rows_are_all_named_and_the_others_can_be_used(
    cues, negation_data, tmp_path, format
):
    sheet = tmp_path / f"sheet.{format}"
    query(cues, negation_data, sheet, size=4)
    rows = rows_of(label(sheet, "negated", "secret", "affirmed", "affirmed"))
    rows[2]["text"] += " secret"
    before = save(sheet, rows).read_bytes()
    with pytest.raises(SfdaError) as caught:
        read_labelled(sheet, "negation")
    second, third = ("line 2", "line 3") if format == "jsonl" else ("row 3", "row 4")
    assert f"{second}: the label is none" in str(caught.value)
    assert f"{third}: the text was edited" in str(caught.value)
    assert "secret" not in str(caught.value)
    skipped = []
    assert len(read_labelled(sheet, "negation", on_error=skipped.append)) == len(skipped) == 2
    with pytest.raises(SfdaError, match="even --force"):
        query(cues, negation_data, sheet, force=True)
    assert sheet.read_bytes() == before


@pytest.mark.parametrize(
    ("format", "column"), list(product(FORMATS[:2], ["text", "label", "sfda_key"]))
)
def test_missing_column_is_named(cues, negation_data, tmp_path, format, column):
    sheet = tmp_path / f"sheet.{format}"
    query(cues, negation_data, sheet, size=2)
    save(sheet, [{k: v for k, v in row.items() if k != column} for row in rows_of(sheet)])
    with pytest.raises(SfdaError, match=f'row 1: the column "{column}" is missing'):
        read_labelled(sheet, "negation")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: row | {"sfda_key": row["sfda_key"][:-8]}, "row 3: sfda_key is missing or"),
        (lambda row: row | {"sfda_key": "v2" + row["sfda_key"][2:]}, "sheet format 2"),
        (lambda row: row | {"label": "affirmed"}, "row 3: repeats .*row 2 with another label"),
    ],
)
def test_bad_keys_and_contradictions_are_refused(cues, negation_data, tmp_path, change, message):
    sheet = tmp_path / "sheet.csv"
    query(cues, negation_data, sheet, size=1)
    (row,) = rows_of(label(sheet, "negated"))
    with pytest.raises(SfdaError, match=message):
        read_labelled(save(sheet, [row, change(row)]), "negation")


def test_sheet_of_format_1_is_still_read(tmp_path):
    key = (
        "v1:eJwdjUsOgzAMBa8Sec2CtCpIvUrbhfNRFAEGJc4CIe5eO7s3I3l8AbXNxQJvYwcDjHWRCRQTct4JxFUuyDGd6"
        "gtS2LduDyQxn-dg5p9ySynWfiNWDbaQWYDaugomPKrQBaOGNGF1fPuPR3e3rJA1ozh5h8761zhbD_cfnz0vsQ=="
    )
    row = {"sfda_item": 1, "text": "No [[rash]].", "label": "yes", "sfda_key": key}
    assert mentions(read_labelled(save(tmp_path / "old.csv", [row]), "negation")) == [
        ("No\nrash.", 3, 7)
    ]


def test_two_sheets_may_repeat_a_label_but_not_contradict_it(cues, negation_data, tmp_path):
    first, second = (tmp_path / "sheets" / name for name in ("1.csv", "2.csv"))
    for sheet in (first, second):
        query(cues, negation_data, sheet, size=1)
        label(sheet, "affirmed")
    (first.parent / "1.csv.rejects.jsonl").write_text('{"line": 3}\n')
    assert len(read_labelled(first.parent, "negation")) == 1
    label(second, "negated")
    with pytest.raises(SfdaError, match=r"2\.csv.*repeats .*1\.csv.* with another label"):
        read_labelled(first.parent, "negation")


def test_later_rounds_offer_nothing_labelled_or_repeated(cues, negation_data, tmp_path):
    for number in (1, 2):
        sheet = tmp_path / "sheets" / f"{number}.csv"
        query(cues, negation_data, sheet, size=10, labelled=sheet.parent if number > 1 else None)
        label(sheet, "unsure", *["affirmed"] * 9)
    assert len({row["text"] for path in sheet.parent.iterdir() for row in rows_of(path)}) == 20
    assert len(read_labelled(sheet.parent, "negation")) == 18
    with pytest.raises(SfdaError, match="already labelled"):
        query(cues, negation_data, tmp_path / "more.csv", labelled=negation_data)


@pytest.mark.parametrize("format", FORMATS[:2])
def test_time_sheet_takes_corrected_marks(lexicon, tmp_path, format):
    notes = tiny.write_jsonl(
        tmp_path / "notes.jsonl", [{"text": "> {a|b}\r\n in May  2019, often"}]
    )
    sheet = tmp_path / f"sheet.{format}"
    query(lexicon, notes, sheet)
    assert read_labelled(sheet, "time") == []
    (row,) = rows_of(sheet)

    def read(**cells):
        (record,) = read_labelled(save(sheet, [row | cells]), "time")
        return [(record.text[item.start : item.end], item.label) for item in record.times]

    assert ("2019", "Year") in read(label="done")
    marked = row["text"].replace("May 2019", "{May 2019|calendar interval}")
    assert read(entities=marked) == [("May  2019", "Calendar-Interval")]
    assert read(entities=row["text"], label="done") == []
    with pytest.raises(SfdaError, match='row 2: .*Did you mean "Year"'):
        read(entities=row["text"].replace("2019", "{2019|Yaer}"))
    with pytest.raises(SfdaError, match="row 2: the entities cell differs"):
        read(entities=row["text"].replace("2019", "{2019|Year"))
    with pytest.raises(SfdaError, match="for the time task"):
        read_labelled(save(sheet, [row]), "negation")


@pytest.mark.parametrize(("task", "strategy"), list(product(["negation", "time"], BUILT_IN)))
def test_one_seed_gives_one_sheet(models, request, tmp_path, task, strategy):
    data = request.getfixturevalue(f"{task}_data")
    for name in "ab":
        assert query(models[task], data, tmp_path / f"{name}.csv", strategy=strategy, size=3) == 3
    assert rows_of(tmp_path / "a.csv") == rows_of(tmp_path / "b.csv")


def test_adapt_trains_on_a_sheet(cues, negation_checkpoint, negation_data, tmp_path):
    query(cues, negation_data, tmp_path / "sheet.xlsx", size=5)
    sheet = label(tmp_path / "sheet.xlsx", "negated", "affirmed", "unsure")
    out = tmp_path / "out"
    metrics = adapt("negation", negation_data, out, model=negation_checkpoint, labelled=sheet)
    assert metrics["labelled"] == 2


def test_command_takes_terms_and_a_users_own_strategy(cues, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cues.to_disk("model")
    tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": "No rash."}, {"text": "A bad rash now."}])
    (tmp_path / "terms.txt").write_text("rash\n")
    (tmp_path / "mine.py").write_text(
        "from sfda_spacy import registry\n"
        "@registry.criteria('test.Longest.v1')\n"
        "def longest():\n"
        "    return lambda instances, predictor: [len(i.context) for i in instances]\n"
    )
    command = "query model notes.jsonl -o a.csv --size 1 --code mine.py --strategy test.Longest.v1"
    assert "--terms or --mentions" in CliRunner().invoke(app, command).stderr
    assert CliRunner().invoke(app, f"{command} --terms terms.txt").exit_code == 0
    assert rows_of(tmp_path / "a.csv")[0]["text"] == "> A bad [[rash]] now."
    result = CliRunner().invoke(app, "query model notes.jsonl -o b.csv --strategy entrophy")
    assert result.exit_code == 1 and 'Did you mean "entropy"' in result.stderr


def test_audit_weighs_its_strata_and_gives_the_gain_over_the_source(cues, tmp_path):
    rows = [("1", "No <e> rash </e>")] * 10 + [("-1", "No <e> cough </e>")] * 10
    data = tiny.write_tsv(tmp_path / "gold.tsv", rows + [("1", "Has <e> pain </e>")] * 380)
    source = rules("sfda_negation_cues", threshold=1.0)
    sheet = filled(cues, data, tmp_path / "a.jsonl", strategy="audit", size=110, compare=source)
    result = evaluate(cues, sheet)
    assert result["audit"] == {"labels": 110, "population": 400, "strata": 2}
    assert result["f1"] == pytest.approx(evaluate(cues, data)["f1"])
    assert result["comparison"]["gain"]["f1"] == result["f1"]
    assert evaluate(source, sheet, compare=cues)["comparison"]["gain"]["f1"] == -result["f1"]
    with pytest.raises(SfdaError, match="no label for some kinds of decision. Label the items"):
        rows = rows_of(sheet)
        for row in rows:
            row["spans"][0]["negated"] = None if "pain" in row["text"] else True
        evaluate(cues, save(sheet, rows))


def test_audit_of_everything_equals_the_scores_on_whole_notes(cues, lexicon, time_data, tmp_path):
    text = "She walked to the ward. " * 20 + "\n\nShe denies the following:\n\n- Fever\n\n- Cough\n"
    spans = [
        {"start": text.index(word), "end": text.index(word) + 5, "negated": True}
        for word in ("Fever", "Cough")
    ]
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": text, "spans": spans}])
    for task, nlp, data in (("negation", cues, notes), ("time", lexicon, time_data)):
        sheet = filled(nlp, data, tmp_path / f"{task}.jsonl", task, strategy="audit")
        assert evaluate(nlp, sheet)["f1"] == evaluate(nlp, data)["f1"] > 0


def test_evaluate_refuses_actively_chosen_labels(cues, negation_data, tmp_path):
    sheet = filled(cues, negation_data, tmp_path / "chosen" / "a.jsonl", size=5)
    with pytest.raises(SfdaError, match="--strategy audit"):
        evaluate(cues, sheet)
    (sheet.parent / "other.tsv").write_bytes(negation_data.read_bytes())
    with pytest.raises(SfdaError, match="comes from `sfda query`"):
        evaluate(cues, sheet.parent)
    audits = [
        filled(cues, negation_data, tmp_path / f"{seed}.jsonl", strategy="audit", size=9, seed=seed)
        for seed in (0, 1)
    ]
    with pytest.raises(SfdaError, match="mixes an audit"):
        evaluate(cues, save(sheet, rows_of(audits[0]) + rows_of(audits[1])))


def test_force_does_not_replace_the_labelled_data(cues, negation_data, tmp_path):
    note = {"text": "No rash.", "spans": [{"start": 3, "end": 7, "negated": True}]}
    gold = tiny.write_jsonl(tmp_path / "gold.jsonl", [note])
    with pytest.raises(SfdaError, match="overwrite the input"):
        query(cues, negation_data, gold, labelled=gold, force=True)


def test_workbook_without_both_of_our_columns_is_still_known_for_a_sheet(
    cues, negation_data, tmp_path
):
    query(cues, negation_data, sheet := tmp_path / "sheet.xlsx", size=2)
    book = openpyxl.load_workbook(sheet)
    for column in (5, 1):
        book.active.delete_cols(column)
    book.save(sheet)
    with pytest.raises(SfdaError, match='row 1: the column "sfda_key" is missing'):
        read_labelled(sheet, "negation")


def test_sheet_saved_in_a_windows_encoding_is_read_or_told_so(cues, tmp_path):
    notes = [{"text": f"Rash, {end}", "spans": [{"start": 0, "end": 4}]} for end in ("38°C", "β")]
    sheet = tmp_path / "sheet.csv"
    query(cues, tiny.write_jsonl(tmp_path / "notes.jsonl", notes), sheet)
    sheet.write_bytes(label(sheet, "no", "no").read_text("utf-8-sig").encode("cp1252", "replace"))
    skipped = []
    (record,) = read_labelled(sheet, "negation", on_error=skipped.append)
    assert record.text == "Rash, 38°C" and "CSV UTF-8" in skipped[0].cause


def test_audit_warns_of_gaps_skips_bad_rows_and_names_its_task(
    cues, lexicon, negation_data, tmp_path, capsys
):
    sheet = tmp_path / "audit.csv"
    query(cues, negation_data, sheet, strategy="audit", size=20)
    evaluate(cues, label(sheet, *["negated"] * 10))
    assert "no label for" not in capsys.readouterr().err
    result = evaluate(cues, label(sheet, *["negated"] * 7, "", "maybe"), on_error="skip")
    assert (result["audit"]["labels"], len(result["skipped"])) == (8, 1)
    assert "no label for 2 of the first 10 items" in capsys.readouterr().err
    with pytest.raises(SfdaError, match="is for the negation task"):
        evaluate(lexicon, sheet, on_error="skip")


def test_audit_tells_apart_two_pipelines_that_differ_only_in_the_notes():
    records = [Record("Rash", spans=(Annotation(0, 4, negated=False),))]
    rows = [{"alone": [False, False], "in_note": [True, False]}]
    found = as_in_notes("negation", records, rows, [records, records])
    assert [system[0].spans[0].negated for system in found] == [True, False]
