"""The mentions whose answer each convention changed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.stress.suite import subject_of

from .evidence import Lesson

_MOST_MENTIONS = 4000


def lessons_of(model: Any, run: Run) -> tuple[list[Lesson], int]:
    """With the number of mentions that were tried. Those that change most come first.

    A change is put down to the convention that moved a changed flag furthest that way.
    """
    labeller: Any = run.labeller(model)
    if not (run.induced and hasattr(labeller, "cues") and run.induced.file.conventions):
        return [], 0
    entries, flags = run.induced.file.conventions, labeller.flags
    labeller.threshold = labeller.threshold if run.threshold is None else run.threshold
    records = run.in_notes(run.instances[:_MOST_MENTIONS])
    before, after = (
        [
            span
            for record in replace(labeller, induced=induced).label(records)
            for span in record.spans
        ]
        for induced in (
            run.induced.changed(conventions=[], labelled=[]),
            run.induced.changed(labelled=[]),
        )
    )
    settings = labeller.settings_and_odds(records)[0]
    lessons = [Lesson(entry, []) for entry in entries]
    matching = run.induced.conventions.matching(settings)
    for setting, numbers, old, new in zip(settings, matching, before, after, strict=True):
        ways = {
            label: new.attributes[flag] - old.attributes[flag]
            for flag, label in flags.ranking.items()
        }
        if numbers and run.task.label_of(old) != run.task.label_of(new):  # type: ignore[attr-defined]
            number = max(numbers, key=lambda n: ways[entries[n].label] * entries[n].shift)
            lessons[number].changes.append((_shown(run, setting, old), _shown(run, setting, new)))
    return sorted(lessons, key=lambda lesson: -len(lesson.changes)), len(settings)


def _shown(run: Run, setting: Any, span: Any) -> Any:
    start, end = setting.instance.focus[0]
    record = Record(setting.instance.context, spans=(replace(span, start=start, end=end),))
    return subject_of(run.task).example(record)
