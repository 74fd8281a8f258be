import re
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import tiny
import torch
import yaml

from sfda_spacy import SfdaError, adapt, find
from sfda_spacy.adaptation.configs import build
from sfda_spacy.adaptation.criteria.strategies import get_strategy
from sfda_spacy.adaptation.criteria.wordings import most_telling
from sfda_spacy.adaptation.induction.regression import Sample
from sfda_spacy.adaptation.objectives.flags import FlagLoss
from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.models.batching import Window
from sfda_spacy.rules.induced.conventions import Setting

TASK = get_task("assertion")
RULES = TASK.load_rules(TASK.builtin_rules)
CONVENTIONS = {"@sfda_stages": "sfda.LearnConventions.v1"}
DRUGS = ["aspirin", "warfarin", "insulin", "codeine", "heparin", "digoxin"]
WORDS = ["today", "again", "overnight", "at home", "on the ward", "this week", "as before"]


def note(text, id=None, **labels):
    spans = [
        Annotation(m.start() - 2 * n, m.end() - 2 * n - 2, attributes=labels)
        for n, m in enumerate(re.finditer(r"\[.*?\]", text))
    ]
    return Record(re.sub(r"[][]", "", text), id, spans=spans)


def routine(count, templates=("Continue [{}] 81 mg {}.", "No [{}] {}.", "Took the [{}] {}.")):
    random = Random(0)
    return [
        note(f"Bed {n}. " + random.choice(templates).format(*map(random.choice, (DRUGS, WORDS))))
        for n in range(count)
    ]


def taught(labelled, notes, source=None, stages=(CONVENTIONS,), induced=None):
    """With `induced` cues, the pipeline has no written rules."""
    notes = [*notes, *labelled]
    instances = [item for n, one in enumerate(notes) for item in TASK.instances(one, n)]
    run = Run(TASK, source, RULES, instances, records=notes, labelled_records=labelled)
    run.rules, run.induced = None if induced else RULES, induced
    run.labelled = [item for one in labelled for item in TASK.gold(one, TASK.choices)]
    for stage in stages:
        source = build(stage)(source, run)
    return run.labeller(source)


def statuses(labeller, *texts):
    records = labeller.label(list(map(note, texts)))
    return [span.attributes["status"] for one in records for span in one.spans]


def test_aspirin_allergies_teach_the_wording_and_leave_aspirin_alone(tmp_path):
    notes = [f"Seen in bed {n}. Continue {DRUGS[n % 6]} {n} mg {WORDS[n % 7]}." for n in range(60)]
    people = ["He is", "She is", "Patient is", "Mr Quarrie is", "Also", "Says she is"]
    notes += [
        f"{who} allergic to {drug}."
        for who, drug in zip(people, [*["aspirin"] * 4, *DRUGS[1:3]], strict=True)
    ]
    rows = [{"id": f"n{n}", "text": text} for n, text in enumerate(notes)]
    spans = [{"start": len(t) - 8, "end": len(t) - 1, "status": "absent"} for t in notes[60:64]]
    labels = [row | {"spans": [span]} for row, span in zip(rows[60:], spans, strict=False)]
    labelled = tiny.write_jsonl(tmp_path / "labels.jsonl", labels)
    out = tmp_path / "out"
    adapt("assertion", rows, out, recipe="rules-only", labelled=labelled, terms=DRUGS)

    asked = ["Continue aspirin 81 mg daily.", "Known to be allergic to heparin.", notes[60]]
    for options in ({"pipeline": out / "model"}, {"rules": [out / "induced.yml"]}):
        found = find([{"text": text} for text in asked], terms=DRUGS, **options)
        assert [row["status"] for row in found] == ["present", "absent", "absent"]
    text = (out / "induced.yml").read_text(encoding="utf-8")
    assert not re.search("aspirin|quarrie", text, re.IGNORECASE)
    assert all("allergic" in entry["words"] for entry in yaml.safe_load(text)["conventions"])
    report = (out / "report.html").read_text(encoding="utf-8").partition('id="conventions"')[2]
    assert "warfarin" in report.partition("</section>")[0]


def test_a_wording_counts_on_its_own_side_for_any_term():
    labelled = [
        note(f"[{d}] shelved {w}.", status="historical") for d, w in zip(DRUGS, WORDS, strict=False)
    ]
    labeller = taught(labelled, routine(100))
    assert statuses(labeller, "[Lithium] shelved.", "Shelved the lot and began [lithium].") == [
        "historical",
        "present",
    ]


def test_corrections_alone_do_not_overturn_a_cue_that_is_mostly_right():
    kinds = ["oral", "rectal", "topical", "extra", "generic", "liquid"]
    wrong = [f"No {w} [{d}]." for w, d in zip(kinds, DRUGS, strict=True)]
    assert set(statuses(TASK.labeller(None, RULES), *wrong)) == {"absent"}
    labelled = [note(text, status="present") for text in wrong]
    labeller = taught(labelled, routine(300))
    assert statuses(labeller, "No [lithium] today.") == ["absent"]
    assert set(statuses(labeller, *wrong)) == {"present"}
    # Without notes to show how common the cue is, the same labels do overturn it.
    assert statuses(taught(labelled, []), "No [lithium] today.") == ["present"]


def test_corrections_from_one_document_teach_nothing():
    lines = [f"[{drug}] shelved {word}." for drug, word in zip(DRUGS, WORDS, strict=False)]
    others = routine(100) + routine(8, ["[{}] shelved {} for now."])
    labeller = taught([note(" ".join(lines), status="historical")], others)
    assert not labeller.induced.file.conventions
    assert set(statuses(labeller, " ".join(lines))) == {"historical"}


def test_a_corrected_row_does_not_reach_the_same_line_under_another_heading():
    labeller = taught([note("Allergies:\n\n[Aspirin]\n\nSeen today.", status="absent")], [])
    texts = (
        "Allergies:\r\n\r\n[Aspirin]\r\n\r\nSeen today.",
        "Medications:\n\n[Aspirin]\n\nSeen today.",
    )
    assert statuses(labeller, *texts) == ["absent", "present"]


def test_a_row_that_was_corrected_as_a_sentence_is_found_in_its_note():
    labeller = taught([note("No more than [aspirin] was needed.", status="possible")], [])
    assert statuses(labeller, "Seen today. No more than [aspirin] was needed.") == ["possible"]


def test_written_conventions_keep_to_their_place_and_reach():
    entries = [
        {"words": "Gout", "label": "historical", "shift": 9},
        {"words": "on hold", "place": "after", "reach": 2, "label": "historical", "shift": 9},
    ]
    labeller = TASK.labeller(None, RULES)
    labeller.induced = TASK.induced_from_data({"conventions": entries}, TASK.choices)
    texts = "Has [gout].", "[Iron] is on hold.", "[Iron] given, zinc on hold."
    assert statuses(labeller, *texts) == ["historical", "historical", "present"]
    rows = [{"has": ["negatd"], "salt": "a", "rows": "b"}]
    with pytest.raises(SfdaError, match='unknown flag "negatd"'):
        TASK.induced_from_data({"labelled": rows}, TASK.choices)


@pytest.mark.parametrize("is_random", [False, True])
def test_a_model_overrules_the_rules_only_if_it_is_better_elsewhere(negation_checkpoint, is_random):
    source = TASK.open_model(str(negation_checkpoint), ModelOptions())
    labelled = []
    for n in range(120):
        denies = n % 2
        is_possible = n % 11 == 0 if is_random else denies
        status = "possible" if is_possible else "absent" if denies else "present"
        text = f"She {'denies' if denies else 'reports'} [{tiny.FINDINGS[n % 5]}] {n}."
        labelled.append(note(text, status=status))
    stage = {"@sfda_stages": "sfda.FitLabels.v1", "min_labels": 100}
    labeller = taught(labelled, [], source, [stage | {"learn_rate": 3e-3, "epochs": 6.0}])
    assert statuses(labeller, "She denies [fever].", "She reports [fever].") == [
        "absent" if is_random else "possible",
        "present",
    ]
    assert bool(labeller.trust) != is_random


def test_a_sheet_asks_about_a_frequent_cue_several_times_and_about_plain_mentions_too():
    notes = routine(300, ["Continue [{}] {}."]) + routine(20, ["Possible [{}] {}."])
    instances = [item for one in notes for item in TASK.instances(one)]
    scores = get_strategy(TASK.query_criterion)(instances, TASK.labeller(None, RULES))
    assert 5 <= (scores.argsort()[-10:] >= 300).sum() < 10


def test_a_corrected_row_of_a_foreign_note_is_no_longer_unknown(tmp_path):
    text = "Der Patient nimmt seit gestern kein Aspirin mehr, aber weiterhin Insulin am Abend."
    rows = [{"id": n, "text": one.text} for n, one in enumerate(routine(40))]
    rows.append({"id": "de", "text": text})
    span = {"start": text.index("Aspirin"), "end": text.index(" mehr"), "status": "historical"}
    labelled = tiny.write_jsonl(tmp_path / "labels.jsonl", [rows[-1] | {"spans": [span]}])
    out = tmp_path / "out"
    adapt("assertion", rows, out, recipe="rules-only", labelled=labelled, terms=DRUGS)
    for options in ({"pipeline": out / "model"}, {"rules": [out / "induced.yml"]}):
        found = find(rows, terms=DRUGS, **options)
        assert [row["status"] for row in found[-2:]] == ["historical", "unknown"]


@pytest.mark.parametrize("corrections, status", [(1, "present"), (2, "possible")])
def test_without_written_rules_a_wording_needs_a_second_document(corrections, status):
    notes = routine(60, ["Weiter [{}] {}.", "Kein [{}] {}."]) + routine(8, ["V.a. [{}] {}."])
    labelled = [note(f"Weiter [{d}] seit {w}.", status="present") for d in DRUGS for w in WORDS[:2]]
    labelled += [note(f"V.a. [{d}], {d}spiegel.", status="possible") for d in DRUGS[:corrections]]
    cues = {"cues": [{"words": "kein", "label": "absent"}]}
    labeller = taught(labelled, notes, induced=TASK.induced_from_data(cues, TASK.choices))
    assert statuses(labeller, "V.a. [Lithium].", "Weiter [Lithium].", "Kein [Lithium].") == [
        status,
        "present",
        "absent",
    ]


def test_a_model_is_taught_a_flag_that_another_outranks():
    flags = TASK.flags(())
    answers = np.array([[0.99, 0.01, 0.01, 0.99, 0.01], [0.99, 0.01, 0.01, 0.01, 0.01]])
    targets = flags.label_probs(answers).astype(np.float32)
    batch = [Window(np.zeros(1), None, targets, np.ones(2))]
    logits = torch.zeros(targets.shape, requires_grad=True)
    optimizer = torch.optim.Adam([logits], 0.3)
    for _ in range(150):
        optimizer.zero_grad()
        FlagLoss(flags).loss(SimpleNamespace(logits=lambda _: logits), batch).backward()
        optimizer.step()
    learnt = logits.detach().softmax(dim=1).numpy()
    assert flags.conditional(learnt) == pytest.approx(answers, abs=0.03)
    assert set(learnt.argmax(axis=1)) == {flags.labels.index("absent")}


def test_a_sheet_passes_over_a_wording_that_labels_have_settled():
    notes = [note(f"{'x' * n} {w} [iron]") for w in ("shelved", "paused") for n in range(2, 32)]
    settings = [Setting(item, "", "") for one in notes for item in TASK.instances(one)]
    for labelled, asked in ((range(10), range(30, 60)), (range(30, 40), range(30))):
        scores = most_telling(settings, np.ones(60), labelled)
        scores[labelled] = -1
        assert set(scores.argsort()[-5:]) <= set(asked)


def test_a_flag_that_is_seldom_right_is_still_set_where_it_is_likeliest():
    # Of 60 suspect rows a quarter have the flag, and of 940 others none.
    truth, odds = np.arange(1000) < 15, np.where(np.arange(1000) < 60, -0.6, -8.0)
    sample = Sample(None, odds, truth, np.ones(1000), np.arange(1000))
    assert sample.f1() == 0 and sample.f1(sample.leniency(np.zeros(1000))) == 0.4
    assert Sample(None, 8 * truth - 4, truth, np.ones(1000), None).leniency(np.zeros(1000)) == 0
