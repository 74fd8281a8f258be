import gzip
import json
import os
import sys
import threading
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from sfda_spacy import inference
from sfda_spacy.cli import app
from sfda_spacy.core import pipelines
from sfda_spacy.core.records import Record
from sfda_spacy.formats import read_records
from sfda_spacy.inference import annotate_records
from sfda_spacy.workflows.annotate.workers import Worker

NO_FEVER = {"text": "No fever.", "spans": [{"start": 3, "end": 8}]}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(*factories):
        nlp = spacy.blank("en")
        for factory in factories:
            nlp.add_pipe(factory)
        path = tmp_path_factory.mktemp("pipeline")
        nlp.to_disk(path)
        return path

    return save


@pytest.fixture(scope="module")
def cues(saved):
    return saved("sfda_negation_cues")


@pytest.fixture(scope="module")
def lexicon(saved):
    return saved("sfda_time_lexicon")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(inference, "CHUNK_RECORDS", 2)


def jsonl(rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


def run(pipeline, rows, *flags, input="in.jsonl", output="out.jsonl"):
    if rows is not None and input != "-":
        Path(input).write_text(jsonl(rows))
    arguments = ["annotate", str(pipeline), input, "--output", output, *flags]
    stdin = jsonl(rows) if input == "-" else None
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)


def written(path="out.jsonl"):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def decisions():
    return [[span["negated"] for span in row["spans"]] for row in written()]


@pytest.fixture
def after_first_chunk(monkeypatch):
    """Arranges for an action to happen once, as soon as a chunk has been answered."""

    def arrange(action):
        actions, answer = [action], Worker.answer

        def hooked(self, name):
            answer(self, name)
            while actions:
                actions.pop()()
            return name

        monkeypatch.setattr(Worker, "answer", hooked)

    return arrange


def ctrl_c():
    raise KeyboardInterrupt


def test_output_keeps_order_and_every_key(cues):
    rows = [
        {"id": f"00{n}", "ward": {"bed": n}, "text": f"{word} fever.", "spans": [span]}
        for n, word in enumerate(["No", "Has", "Denies", "Has", "Has"])
        for span in [{"start": len(word) + 1, "end": len(word) + 6, "label": "S", "cui": n}]
    ]
    result = run(cues, rows)
    assert (result.exit_code, result.stdout) == (0, "")
    assert decisions() == [[True], [False], [True], [False], [False]]
    output = written()
    for row in output:
        for key in ("negated", "score", "cue"):
            del row["spans"][0][key]
    assert output == rows
    assert sorted(map(str, Path().iterdir())) == ["in.jsonl", "out.jsonl"]
    assert Path("out.jsonl").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("fixture", ["negation_pipeline", "time_pipeline"])
def test_answers_are_those_of_the_pipeline_also_with_a_full_vocabulary(
    fixture, request, monkeypatch
):
    monkeypatch.setattr(pipelines, "KEPT_STRINGS", 0)
    monkeypatch.setattr(inference, "CHUNK_RECORDS", 1)
    pipeline = request.getfixturevalue(fixture)
    run(pipeline, [NO_FEVER | {"text": f"No fever since May 201{n}."} for n in range(3)])
    expected = annotate_records(spacy.load(pipeline), read_records("in.jsonl"), batch_size=1)
    assert list(read_records("out.jsonl", labels=None)) == list(expected)


def test_empty_note_keeps_its_row(cues):
    run(cues, [{"text": ""}, NO_FEVER])
    assert decisions() == [[], [True]]


def test_pipeline_with_both_tasks_gives_both_answers(saved):
    pipeline = saved("sfda_negation_cues", "sfda_time_lexicon")
    run(pipeline, [NO_FEVER | {"text": "No fever since May 2019."}])
    assert decisions() == [[True]]
    assert written()[0]["times"]


def test_shared_task_formats_are_written(cues, lexicon):
    rows = ["No <e> fever </e> today", "Has <e> fever </e> today"]
    run(cues, rows, "--format", "semeval", input="in.tsv", output="system.tsv")
    assert Path("system.tsv").read_text() == "1\n-1\n"
    for flags in ([], ["--force"]):
        result = run(lexicon, ["In 2019."], "--format=anafora", *flags, input="a.txt", output="out")
        assert result.exit_code == 0
    assert "<span>3,7</span>" in Path("out/a/a.TimeNorm.system.completed.xml").read_text()


def test_named_pipe_is_read(cues):
    os.mkfifo("pipe")
    content = gzip.compress(jsonl([NO_FEVER]).encode())
    threading.Thread(target=Path("pipe").write_bytes, args=[content], daemon=True).start()
    run(cues, None, input="pipe")
    assert decisions() == [[True]]


def test_input_without_mentions_warns_and_terms_supply_them(cues):
    rows = [{"text": "No fever."}]
    warning = run(cues, rows).stderr
    assert "--terms" in warning and "--mentions" in warning
    Path("terms.txt").write_text("fever")
    assert "Warning" not in run(cues, rows, "--terms", "terms.txt", "--force").stderr
    assert decisions() == [[True]]


def test_bad_record_stops_before_any_work_and_keeps_old_output(cues, after_first_chunk):
    after_first_chunk(lambda: pytest.fail("work was spent on an input that is refused"))
    Path("out.jsonl").write_text("old")
    bad = {"text": "Zelda", "spans": [{"start": 0, "end": 99}]}
    result = run(cues, [NO_FEVER] * 4 + [bad], "--force")
    assert result.exit_code == 1
    assert "in.jsonl, line 5" in result.stderr
    assert "Zelda" not in result.stderr
    assert Path("out.jsonl").read_text() == "old"
    assert sorted(map(str, Path().iterdir())) == ["in.jsonl", "out.jsonl"]


def test_skipped_records_are_listed_once_even_after_an_interruption(cues, after_first_chunk):
    rows = [NO_FEVER, '{"text": "Zelda', NO_FEVER, NO_FEVER, "[]"]
    after_first_chunk(ctrl_c)
    assert run(cues, rows, "--on-error", "skip").exit_code == 130
    assert "Skipped 2 bad records" in run(cues, rows, "--on-error", "skip").stderr
    assert len(written()) == 3
    rejects = written("out.jsonl.rejects.jsonl")
    assert [(row["file"], row["line"]) for row in rejects] == [("in.jsonl", 2), ("in.jsonl", 5)]
    assert "JSON" in rejects[0]["cause"] and "Zelda" not in str(rejects)


def test_old_rejects_go_with_the_output_that_they_describe(cues):
    run(cues, [NO_FEVER, "[]"], "--on-error", "skip")
    assert Path("out.jsonl.rejects.jsonl").exists()
    run(cues, [NO_FEVER], "--force")
    assert not Path("out.jsonl.rejects.jsonl").exists()


def test_standard_input_resumes_and_redoes_only_what_differs(cues, after_first_chunk):
    after_first_chunk(ctrl_c)
    run(cues, [NO_FEVER] * 4, input="-")
    assert "2 of 4 records were already done" in run(cues, [NO_FEVER] * 4, input="-").stderr
    after_first_chunk(ctrl_c)
    run(cues, [NO_FEVER] * 4, "--force", input="-")
    run(cues, [NO_FEVER | {"text": "An fever."}] * 4, "--force", input="-")
    assert decisions() == [[False]] * 4


def test_changed_term_list_is_noticed(cues, after_first_chunk):
    rows = [{"text": "No fever. Has cough."}] * 4
    Path("terms.txt").write_text("fever")
    after_first_chunk(ctrl_c)
    run(cues, rows, "--terms", "terms.txt")
    Path("terms.txt").write_text("cough")
    assert "Starting afresh" in run(cues, rows, "--terms", "terms.txt").stderr
    assert decisions() == [[False]] * 4


@pytest.mark.parametrize("rows", [[NO_FEVER] * 2, [NO_FEVER] * 5])
def test_input_that_changes_during_the_run_is_noticed(cues, after_first_chunk, rows):
    after_first_chunk(lambda: Path("in.jsonl").write_text(jsonl(rows)))
    assert "changed during the run" in run(cues, [NO_FEVER] * 4).stderr
    assert not Path("out.jsonl").exists()


def test_damaged_checkpoint_is_redone(cues, after_first_chunk):
    after_first_chunk(ctrl_c)
    run(cues, [NO_FEVER] * 4)
    next(Path().glob(".out.jsonl.partial/saved/0/*.json")).write_text("[")
    assert "damaged" in run(cues, None).stderr
    run(cues, None)
    assert decisions() == [[True]] * 4


def test_long_notes_make_short_chunks():
    records = [Record("x" * (inference.CHUNK_CHARACTERS + 1))] * 3
    assert [len(chunk) for chunk in inference.chunks(records)] == [1, 1, 1]


def test_mistakes_are_refused_and_leave_nothing(cues, lexicon, saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    Path("terms.txt").write_text("fever")
    for message, result in {
        "none of these components": run(saved(), [NO_FEVER]),
        "no such file": run(cues, None, input="missing.jsonl"),
        "overwrite the input": run(cues, None, "--force", output="in.jsonl"),
        "--format": run(cues, None, output="out.what"),
        "no time component": run(cues, None, "--format", "anafora"),
        "takes no mentions": run(lexicon, None, "--terms", "terms.txt"),
        "--backend ray with it": run(cues, None, "--address", "auto"),
        ".[ray]": run(cues, None, "--backend", "ray"),
        "--gpu-id 99": run(cues, None, "--gpu-id", "99", "--n-process", "2"),
        "empty": run(cues, []),
    }.items():
        assert result.exit_code == 1
        assert message in result.stderr
    assert sorted(map(str, Path().iterdir())) == ["in.jsonl", "terms.txt"]


def test_column_of_gold_labels_comes_through_unread(cues):
    run(cues, ["text,gold", "No <e> fever </e>,-1", "Has <e> fever </e>,perhaps"], input="in.csv")
    assert decisions() == [[True], [False]]
    assert [row["gold"] for row in written()] == ["-1", "perhaps"]


def test_note_too_long_for_an_excel_cell_is_written_whole(cues):
    long = "ab " * 15_000 + "end"
    assert run(cues, [NO_FEVER, {"text": long}], output="out.xlsx").exit_code == 0
    assert [record.text for record in read_records("out.xlsx")] == [NO_FEVER["text"], long]


@pytest.mark.parametrize("ending", ["csv", "spacy"])
def test_second_pipeline_keeps_the_answers_of_the_first(cues, lexicon, ending):
    run(cues, [NO_FEVER | {"text": "No fever in 2019."}], output=f"a.{ending}")
    run(lexicon, None, input=f"a.{ending}", output=f"b.{ending}")
    [timed] = read_records(f"b.{ending}", labels=None)
    assert (timed.spans[0].negated, timed.spans[0].cue) == (True, "No")
    run(cues, None, input=f"b.{ending}")
    assert next(read_records("out.jsonl", labels=None)).times == timed.times != ()
