import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from sfda_spacy import Run, SfdaError, Task
from sfda_spacy.adaptation.run import Round
from sfda_spacy.adaptation.stages.guard import Guard, IfLabelled, probe_score
from sfda_spacy.adaptation.stages.witnesses import EstimateTrust
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.core.task import ModelOptions, get_task

TASK = get_task("events")
RULES = TASK.load_rules(["sfda.events.v1"])
TYPED = ["B-STATE", "I-STATE", "O", "B-OCCURRENCE", "I-OCCURRENCE"]


class Fake:
    """Cuts words into pieces of four letters. `tags` gives the tag of a word's first piece."""

    def __init__(self, tags, labels=("O", "B-EVENT", "I-EVENT"), sure=0.9):
        self.tags, self.labels, self.sure = tags, list(labels), sure

    def predict(self, instances):
        return [self._scores(item.context) for item in instances]

    def _scores(self, text):
        units = [match.span() for match in re.finditer(r"\w{1,4}|\S", text)]
        probs = np.full((len(units), len(self.labels)), (1 - self.sure) / (len(self.labels) - 1))
        for row, (start, _) in zip(probs, units, strict=True):
            tags = (tag for word, tag in self.tags.items() if text.startswith(word, start))
            row[self.labels.index(next(tags, "O"))] = self.sure
        return Scores.of(units, probs)


def tagger(words, **settings):
    return Fake(dict.fromkeys(words.split(), "B-EVENT"), **settings)


def events(labeller, text):
    return [text[e.start : e.end] for e in labeller.label([Record(text)])[0].events]


def layout(*labels):
    checkpoint = SimpleNamespace(name="theirs", labels=list(labels), max_length=64)
    return TASK.layout(checkpoint, ModelOptions())


def start(model, text):
    instances = [Instance(f"{text} ({number})") for number in range(30)]
    return Run(TASK, model, RULES, instances, [item.context for item in instances])


def test_first_piece_decides_for_the_whole_word():
    labeller = TASK.labeller(tagger("collapsed tion ,"), None)
    assert events(labeller, "The mention, then he collapsed") == ["collapsed"]


def test_any_event_type_is_an_event_and_inner_tags_join_words():
    model = Fake({"took": "B-OCCURRENCE", "off": "I-OCCURRENCE", "calm": "I-STATE"}, TYPED)
    assert events(TASK.labeller(model, None), "It took off in calm air") == ["took off", "calm"]


def test_gold_of_a_typed_model_allows_every_type():
    (item,) = TASK.gold(Record("It fell", events=(Annotation(3, 7, "EVENT"),)), TYPED)
    assert item.target.probs.tolist() == [[0, 0, 1, 0, 0], [0.5, 0, 0, 0.5, 0]]
    assert [(e.start, e.label) for e in TASK.record(item, TYPED).events] == [(3, "EVENT")]


def test_offsets_count_from_the_start_of_a_long_text():
    text = "The sky is grey. " * 40 + "He fell."
    assert events(TASK.labeller(tagger("fell"), None), text) == ["fell"]


@pytest.mark.parametrize("text", ["", " \n", "...", "\u200b"])
def test_text_without_words_has_no_events(text):
    assert events(TASK.labeller(tagger("."), RULES), text) == []


@pytest.mark.parametrize("tag", ["EVENT", "I-EVENT"])
def test_plain_tags_are_read_as_beginnings(tag):
    assert layout(tag, "O").labels == ["B-EVENT", "O"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["O", "B-Year", "I-Year"], "B-Year, so it is a time tagger"),
        (["O", "B-EVENT", "B-PERSON"], "B-PERSON, so it is a tagger of names"),
        (["LABEL_0", "LABEL_1"], "id2label"),
        (["O"], "id2label"),
    ],
)
def test_other_taggers_are_refused(labels, message):
    with pytest.raises(SfdaError, match=message):
        layout(*labels)


def test_denied_finding_is_added_in_a_note():
    labeller = TASK.labeller(tagger("reported", sure=0.98), RULES)
    assert events(labeller, "She reported no chest pain.") == ["reported", "pain"]


def test_what_did_not_happen_is_dropped_in_a_story_but_not_in_news():
    labeller = TASK.labeller(tagger("said sell"), RULES)
    assert events(labeller, "She said that she would not sell.") == ["said"]
    assert events(labeller, "Acme said that it would not sell.") == ["said", "sell"]


def test_own_lists_outvote_the_model():
    rules = TASK.rules_from_data(RULES.to_data() | {"always": ["gala"], "never": ["said"]})
    assert events(TASK.labeller(tagger("said", sure=1), rules), "A gala, Acme said.") == ["gala"]


def test_adaptation_fixes_the_genre_for_all_later_text():
    run = start(tagger("sell"), "She would never sell her horse.")
    EstimateTrust()(run.source, run)
    assert events(run.labeller(run.source), "Acme would not sell.") == []


def test_labels_correct_a_cue_and_then_silence_the_rules():
    text = "She reported a cough."
    run = start(tagger("reported"), text)
    EstimateTrust()(run.source, run)
    assert events(run.labeller(run.source), text) == ["reported", "cough"]
    record = Record(text, events=(Annotation(4, 12),))
    (gold,) = TASK.gold(record, run.source.labels)
    run.labelled = [gold] * 30
    EstimateTrust()(run.source, run)
    assert events(run.labeller(run.source), "He reported a rash.") == ["reported"]
    run.rounds.append(Round([replace(gold, context=str(n)) for n in range(1000)], 1, 0, 0))
    EstimateTrust()(tagger("reported"), run)
    assert run.trust["rules_weight"] < 0.02


def test_guard_expects_the_rate_of_model_and_rules_together():
    run = start(tagger("had"), "She had pneumonia, vomiting, dizziness and headaches.")
    better = tagger("pneumonia monia vomiting ting dizziness iness headaches aches")
    assert Guard(lambda model, run: better)(run.source, run) is better
    assert Guard(lambda model, run: tagger(""))(better, run) is better
    assert "collapsed" in run.warnings[0]


def test_probes_take_any_event_type():
    run = start(None, "")
    pieces = [q.context[a:b] for q in run.task.probes(run, TYPED) for a, b in q.target.units[1::2]]
    tags = {w[at:]: "I-OCCURRENCE" for w in pieces for at in (4, 8) if len(w[at:]) > 2}
    model = Fake(tags | dict.fromkeys(pieces, "B-OCCURRENCE"), TYPED)
    assert probe_score(model, run.task.probes(run, TYPED)) > 0.7
    assert probe_score(Fake({}, TYPED), run.task.probes(run, TYPED)) == 0


def test_guard_works_for_a_task_without_probes():
    run = start(tagger("fell"), "Prices fell.")
    run.task, run.rules = Task(), None
    same = tagger("fell")
    assert Guard(lambda model, run: same)(run.source, run) is same


def test_stage_for_labels_runs_only_with_labels():
    run = start("source", "")
    stage = IfLabelled(lambda model, run: "trained")
    assert stage("source", run) == "source"
    run.labelled = run.instances
    assert stage("source", run) == "trained"
