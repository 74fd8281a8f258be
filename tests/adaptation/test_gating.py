from functools import partial

import pytest
import spacy

from sfda_spacy.adaptation.compression.gating import fit_gate
from sfda_spacy.context.negation import NegationRules
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.core.task import get_task
from sfda_spacy.models.gate import Gate, Gated
from sfda_spacy.temporal.lexicon import TimeLexicon

FINDINGS = ["fever", "cough", "rash", "nausea", "edema"]


def gate_words(task, rules):
    return partial(get_task(task).distillation().gate_words, rules)


def labelled(negated, affirmed=("she has {}", "mild {} today", "{} persists")):
    rows = [
        (template.format(finding), side)
        for side, templates in enumerate((affirmed, negated))
        for template in templates
        for finding in FINDINGS
    ]
    return [
        Instance(text, ((0, 1),), Scores.of([(0, 1)], [[1 - side, side]]), document=number)
        for number, (text, side) in enumerate(rows)
    ]


@pytest.fixture(scope="module")
def rules():
    return NegationRules.load()


def test_gate_learns_a_cue_that_the_rules_do_not_know(rules):
    gate = fit_gate(labelled(["she has zilch {}"]), gate_words("negation", rules), 0)
    assert gate.learnt == ["zilch"]
    assert gate.opens("ZILCH chest pain")
    assert not gate.opens("she has chest pain")


@pytest.mark.parametrize("text", ["DENIES pain", "doesn\u2019t cough", "w/o rash", "PE ruled out"])
def test_gate_opens_for_the_rules_cues_that_the_text_lacked(text, rules):
    assert fit_gate(labelled(["no {}"]), gate_words("negation", rules), 0).opens(text)


def test_gate_learns_no_name_or_number(rules):
    gate = fit_gate(labelled(["she saw Quixleby 77 {}"]), gate_words("negation", rules), 0)
    assert gate.learnt == ["saw"]


def test_gate_learns_no_clause_of_a_script_without_spaces(rules):
    gate = fit_gate(labelled(["山田太郎に認めず、{}"]), gate_words("negation", rules), 0)
    assert gate.learnt == ["、"]


def test_there_is_no_gate_when_only_words_of_one_document_would_do(rules):
    target = Scores.of([(0, 1)], [[0, 1]])
    lonely = [Instance(f"zilch {word}", ((0, 1),), target, document=-1) for word in "abcdef"]
    assert fit_gate(labelled(["no {}"]) + lonely, gate_words("negation", rules), 0) is None


def test_a_stray_finding_does_not_make_a_common_word_open_the_gate(rules):
    stray = Instance("she has gout", ((0, 1),), Scores.of([(0, 1)], [[0, 1]]), document=-1)
    assert fit_gate([*labelled(["no {}"]), stray], gate_words("negation", rules), 0).learnt == []


def test_time_gate_knows_the_lexicons_words_and_digits():
    gate = fit_gate(labelled([]), gate_words("time", TimeLexicon.load()), 0)
    assert all(map(gate.opens, ["in July", "on Monday", "for weeks", "yesterday", "11/02"]))
    assert not gate.opens("The price of maize in the north rose from a low level.")


def test_model_hears_only_what_the_gate_lets_through():
    heard = []

    class Model:
        def predict(self, instances):
            heard.extend(item.context for item in instances)
            return [Scores.of(item.focus, [[0, 1]]) for item in instances]

    asked = [Instance(text, ((0, 1),)) for text in ("a nose", "no rash", "fever")]
    scores = Gated(Model(), Gate(["no"]), [0.75, 0.25]).predict(asked)
    assert heard == ["no rash"]
    assert [item.probs[0, 1] for item in scores] == [0.25, 1, 0.25]


def test_gate_drops_a_cue_that_is_an_everyday_word_of_the_text(rules):
    french = [f"il a un {{}} {word}" for word in "abcdefg"]
    gate = fit_gate(labelled(["pas de {}"], french), gate_words("negation", rules), 0)
    assert gate.opens("pas de toux")
    assert not gate.opens("il a un kyste")


@pytest.mark.parametrize("cues", [[], [{"words": "nix", "direction": "forward", "reach": 4}]])
def test_docs_get_the_labellers_answers_behind_a_gate(cues, rules):
    class Model:
        labels = ["affirmed", "negated"]

        def predict(self, instances):
            return [Scores.of(item.focus, [[0, 1]]) for item in instances]

    task, nlp = get_task("negation"), spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": x} for x in FINDINGS])
    component = nlp.add_pipe("sfda_negation")
    labeller = component.labeller = task.labeller(
        Gated(Model(), Gate(["zilch"]), [0.9, 0.1]), rules
    )
    data = {"version": 1, "cues": [cue | {"label": "negated"} for cue in cues]}
    labeller.induced = task.induced_from_data(data, labeller.labels)
    texts = ["No rash.", "A rash.", "Zilch rash.", "Nix rash.", "No cough, but zilch rash."]
    docs = list(nlp.pipe([*texts, " ".join(texts * 9)]))
    found = [(e._.is_negated, e._.sfda_negation_score) for doc in docs for e in doc.ents]
    assert found == [(s.negated, s.score) for r in component.predict(docs) for s in r.spans]
    assert [negated for negated, _ in found[:4]] == [True, False, True, bool(cues)]
    read = labeller.rule_reader()
    assert read("A rash.", [(2, 6)], None) == [(*found[1], None)]
