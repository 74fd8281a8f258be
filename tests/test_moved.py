"""Programs written against release 0.1 import these."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

import sfda_spacy

LINES = Path(sfda_spacy.__file__).with_name("moved.txt").read_text().splitlines()


def test_every_old_path_leads_to_its_names():
    for old, *homes in (line.split() for line in LINES if line[0] != "#"):
        module, _, name = old.partition(":")
        for path, _, renamed in (home.partition(":") for home in homes):
            new = import_module(f"sfda_spacy.{path}")
            own = [k for k, v in vars(new).items() if getattr(v, "__module__", "") == new.__name__]
            for key in [name] if name else own:
                found = getattr(import_module(f"sfda_spacy.{module}"), key)
                assert found is getattr(new, renamed or key) or len(homes) > 1, (old, key)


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
