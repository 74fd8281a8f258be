"""Programs written against release 0.1 import these."""

import io
from dataclasses import replace
from importlib import import_module
from inspect import signature
from pathlib import Path

import pytest

import sfda_spacy

MOVED = Path(sfda_spacy.__file__).with_name("moved.txt").read_text().splitlines()
GONE = {line.split()[0] for line in MOVED if " !" in line}
RELEASED = (Path(__file__).parent / "stored/names-282dfca.txt").read_text().splitlines()
# Undocumented methods of inner classes.
CHANGED = {"formats.options:Request.reads_answers", "temporal.tokens:Tokens.covering"}


def look_up(place):
    module, _, names = place.partition(":")
    thing = import_module(f"sfda_spacy.{module}".rstrip("."))
    for name in filter(None, names.split(".")):
        thing = getattr(thing, "__dataclass_fields__", {}).get(name) or getattr(thing, name)
    return thing


def takes(thing, old):
    """Whether calls by position and by name, with and without optional arguments, still fit."""
    now = signature(thing)
    positional = [name.rstrip("=") for name in old if name[0] != "*"]
    now.bind(**{name.strip("*="): 0 for name in old})
    now.bind(**{name.lstrip("*"): 0 for name in old if name[-1] != "="})
    bound = now.bind_partial(*positional).arguments
    return all(name == value for name, value in bound.items())


def test_every_released_name_takes_its_released_arguments():
    broken = []
    for place, *old in map(str.split, RELEASED):
        module, _, names = place.partition(":")
        if not {module, f"{module}:{names.partition('.')[0]}", place} & (GONE | CHANGED):
            try:
                thing = look_up(place)
                assert not old or takes(thing, old), "the order has changed"
            except (ImportError, AttributeError, TypeError, AssertionError) as error:
                broken.append(f"{place}: {error}")
    assert len(RELEASED) > 1000
    assert broken == []


def test_what_is_gone_says_where_its_work_went():
    for place in GONE:
        with pytest.raises(ImportError, match="now done by") as caught:
            look_up(place)
        assert (Path(__file__).parents[1] / str(caught.value).split()[-4]).exists()
    with pytest.raises(ImportError, match="benchmarks/leaderboard"):
        exec("from sfda_spacy.reporting import leaderboard")


def test_released_helpers_give_their_answers(tmp_path):
    from sfda_spacy.docs import TASK_OF_FACTORY, with_negation
    from sfda_spacy.formats.dates import dated, has_unread_date
    from sfda_spacy.formats.decoding import decoded_lines
    from sfda_spacy.formats.targets import write_document
    from sfda_spacy.jobs.adapt_report_answers import example_of, question
    from sfda_spacy.jobs.annotate_tasks import reading_task
    from sfda_spacy.jobs.annotate_workers import Setup
    from sfda_spacy.jobs.query_markup import markup_of
    from sfda_spacy.types import Annotation, Instance, Record

    from sfda_spacy.rules.loading import event_rules, negation_rules, time_rules

    event = with_negation(Annotation(3, 8, score=0.7), Annotation(3, 8, "", True, 0.9, "No"))
    assert (event.negated, event.score, event.extra) == (True, 0.7, {"negation_score": 0.9})
    assert example_of(Record("No fever", spans=(event,))).marks == ((3, 8, "negated"),)
    assert question(Instance("No fever", ((3, 8),))).marks == ((3, 8, "affirmed"),)
    assert dated(Record("", extra={"seen": "2024-03-01"}), "seen").date == "2024-03-01"
    assert has_unread_date(Record("", extra={"Date": "soon"}))
    assert list(decoded_lines(io.BytesIO(b"caf\xe9\n"), b"", "a", None)) == ["café\n"]
    assert write_document(tmp_path, "a/b", "No", ".txt") == tmp_path / "a/b.txt"
    setup, options = Setup("p", None, None, -1, None), sfda_spacy.ReadOptions()
    assert reading_task({"time", "events"}, setup, options, "jsonl") == "events"
    assert [markup_of(task).column for task in ("time", "events")] == ["entities", "events"]
    assert all(any(find().glob("*.yml")) for find in (event_rules, negation_rules, time_rules))
    assert len(TASK_OF_FACTORY) == 6


@pytest.mark.parametrize(
    "statement",
    [
        "from sfda_spacy.adaptation.objectives import unlabelled_windows",
        "from sfda_spacy.evaluation.stress import Example, Mark, StressTest",
        "from sfda_spacy.temporal.consistency import count_triples, is_consistent",
        "from sfda_spacy.temporal import consistency",
        "from sfda_spacy.cli import app",
        "from sfda_spacy.jobs.annotate import annotate",
        "from sfda_spacy.docs import annotate_records, components_of, to_doc",
        "from sfda_spacy.tasks import NegationTask, get_task",
    ],
)
def test_released_import_works(statement):
    names = {}
    exec(statement, names)
    assert statement.split()[-1] in names


def test_records_take_the_released_arguments():
    from sfda_spacy.types import Annotation, Record

    record = Record("No fever.", "7", (Annotation(3, 8, "SIGN", True, 0.9, "No"),))
    changed = replace(record, spans=(replace(record.spans[0], negated=None),), times=())
    assert (record.spans[0].negated, record.spans[0].cue, record.times) == (True, "No", None)
    assert (changed.spans[0].negated, changed.spans[0].cue, changed.times) == (None, "No", ())
