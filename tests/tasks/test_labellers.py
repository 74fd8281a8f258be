import json

import pytest
import spacy

from sfda_spacy import Run
from sfda_spacy.adaptation.stages.base import SetTrust
from sfda_spacy.adaptation.stages.witnesses import EstimateTrust
from sfda_spacy.context.negation import NegationRules
from sfda_spacy.core.records import Annotation, Record, Scores
from sfda_spacy.core.task import get_task
from sfda_spacy.models import bio
from sfda_spacy.tasks.negation.labeller import LABELS, NegationLabeller, negation_scores
from sfda_spacy.temporal import SCATE_TYPES

NEGATION, TIME = get_task("negation"), get_task("time")
CUES, LEXICON = NEGATION.load_rules(["sfda.negation.v1"]), TIME.load_rules(["sfda.time.v1"])


class Constant:
    labels = LABELS

    def __init__(self, prob):
        self.prob = prob

    def predict(self, instances):
        return [negation_scores(instance, self.prob) for instance in instances]


class Tagger:
    """Is sure that each of `words` is a month."""

    labels = bio.tags_for(SCATE_TYPES)

    def __init__(self, *words):
        self.words = words

    def predict(self, instances):
        return [
            bio.encode(
                [at(i.context, w, "Month-Of-Year") for w in self.words if w in i.context],
                len(i.context),
                self.labels,
            )
            for i in instances
        ]


def at(text, word, label="", negated=None):
    return Annotation(text.index(word), text.index(word) + len(word), label, negated=negated)


def note(text, negated=None):
    return Record(text, spans=(at(text, "fever", negated=negated),))


def answer(labeller, text):
    return labeller.label([note(text)])[0].spans[0]


def trusted(task, model, rules, records, labelled=()):
    run = Run(task, model, rules, [i for record in records for i in task.instances(record)])
    run.labelled = [i for record in labelled for i in task.gold(record, model.labels)]
    EstimateTrust()(model, run)
    return run.labeller(model)


def test_model_negates_where_the_rules_know_no_cue_if_it_is_sure():
    assert answer(NEGATION.labeller(Constant(0.97), CUES), "Nx fever.").negated
    assert not answer(NEGATION.labeller(Constant(0.9), CUES), "Nx fever.").negated


@pytest.mark.parametrize(
    ("prob", "text", "negated", "cue"),
    [
        (0.0, "Resting w/o fever.", True, "w/o"),
        (1.0, "No rash but a fever.", False, None),
        (1.0, "She has not only fever.", False, "not only"),
    ],
)
def test_model_cannot_overrule_a_cue_without_labels(prob, text, negated, cue):
    span = answer(NEGATION.labeller(Constant(prob), CUES), text)
    assert (span.negated, span.cue) == (negated, cue)


def test_model_that_negates_everything_loses_its_say():
    records = [note(f"Day {n} brought fever.") for n in range(30)]
    assert not answer(trusted(NEGATION, Constant(0.99), CUES, records), "Has fever.").negated


def test_source_that_misses_plain_negations_is_not_heard_on_obscure_ones():
    run = Run(NEGATION, Constant(0.01), CUES, [])
    run.instances = [i for n in range(30) for i in NEGATION.instances(note(f"No fever, day {n}."))]
    EstimateTrust()(Constant(0.99), run)
    assert not answer(run.labeller(Constant(0.99)), "Nx fever.").negated


def test_labels_that_contradict_the_rules_let_the_model_overrule_them():
    records = [note(f"No fever on day {n}.", negated=False) for n in range(8)]
    assert answer(trusted(NEGATION, Constant(0.01), CUES, records), "No fever.").negated
    taught = trusted(NEGATION, Constant(0.01), CUES, records, labelled=records)
    assert not answer(taught, "No fever.").negated


def test_cue_in_an_earlier_line_reaches_a_mention_in_a_long_note():
    text = "The ward was quiet all night. " * 20 + "Denies:\n- chills\n- fever\n"
    assert answer(NEGATION.labeller(Constant(0.01), CUES), text).negated


def entities(labeller, text):
    return {text[e.start : e.end]: e.score for e in labeller.label([Record(text)])[0].times}


def test_tagger_adds_only_whole_words_that_the_lexicon_does_not_know():
    text = "Seen in Agust and June. Pulse 104. Pain 7/10. She may walk. Septic."
    tagger = Tagger("Agust", "104", "7", "may", "Sept")
    assert entities(TIME.labeller(tagger, LEXICON), text).keys() == {"Agust", "June"}


def test_agreement_raises_a_matchs_score():
    scores = entities(TIME.labeller(Tagger("June"), LEXICON), "Seen in June and in October.")
    assert scores["June"] > scores["October"]


def test_tagger_that_the_lexicon_mostly_contradicts_loses_its_say():
    records = [Record(f"Ward {n} was full in June.") for n in range(20)]
    assert entities(trusted(TIME, Tagger("Ward"), LEXICON, records), "Ward A is full.") == {}


def test_labels_switch_off_a_rule_that_they_contradict():
    records = [Record(f"Ward {n} was full on Monday.", times=()) for n in range(20)]
    assert entities(trusted(TIME, Tagger(), LEXICON, records), "Come on Monday.")
    assert not entities(trusted(TIME, Tagger(), LEXICON, records, records), "Come on Monday.")


def test_network_is_not_asked_where_it_has_no_weight():
    asked = []

    class Model:
        def predict(self, instances):
            asked.extend(item.context for item in instances)
            return [Scores.of(item.focus, [[0, 1]]) for item in instances]

    records = [Record(text, spans=(Annotation(3, 8),)) for text in ("No fever.", "Nx fever.")]
    found = NegationLabeller(Model(), NegationRules.load()).label(records)
    assert [record.spans[0].negated for record in found] == [True, True]
    assert asked == ["Nx fever."]


@pytest.mark.parametrize("prob", [0.0, 0.5, 0.96, 1.0])
def test_spared_model_is_asked_less_and_the_decisions_stay(prob):
    heard = []

    class Listening(Constant):
        def predict(self, instances):
            heard.extend(item.context for item in instances)
            return super().predict(instances)

    notes = [note(text) for text in ("No fever.", "No cough but fever.", "She has fever.")]
    says = {f"negated.{group}.model_weight": 1.0 for group in ("sure-yes", "likely-yes", "sure-no")}
    labeller = NegationLabeller(Listening(prob), CUES, says)
    before = [record.spans[0].negated for record in labeller.label(notes)]
    labeller.skip_model_where_idle()
    assert [record.spans[0].negated for record in labeller.label(notes)] == before
    assert heard == [*(record.text for record in notes), "She has fever."]


def test_pipeline_of_format_1_keeps_its_trust(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_negation_cues")
    nlp.to_disk(tmp_path)
    state = tmp_path / "sfda_negation_cues/state.json"
    old = {"format": 1, "trust": {"sure-yes.rate": 0.6}}
    state.write_text(json.dumps(json.loads(state.read_text()) | old))
    loaded = spacy.load(tmp_path).get_pipe("sfda_negation_cues")
    assert answer(loaded, "No fever.").score == 0.6


@pytest.mark.parametrize(
    ("name", "values"),
    [("negation", {"none.bar": 0.5}), ("assertion", {"negated.none.threshold": 0.5})],
)
def test_recipe_with_the_former_keys_lets_the_model_negate(name, values):
    task = get_task(name)

    class Model:
        labels = task.choices

        def predict(self, instances):
            probs = [0.8 * (label == task.denial) for label in self.labels]
            return [Scores.of(item.focus, [[0.2, *probs[1:]]]) for item in instances]

    run = Run(task, Model(), task.load_rules(task.builtin_rules), [])
    assert not answer(run.labeller(run.source), "Has fever.").negated
    SetTrust(values)(run.source, run)
    assert answer(run.labeller(run.source), "Has fever.").negated


def test_tagger_with_the_former_key_for_no_weight_adds_nothing():
    run = Run(TIME, Tagger("Agust"), LEXICON, [])
    SetTrust({"model.say": 0.0})(run.source, run)
    assert entities(run.labeller(run.source), "Seen in Agust.") == {}
