"""Induction on a made-up language, with a stand-in for a model that half knows its cues."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import pytest
import spacy

from sfda_spacy import SfdaError, adapt
from sfda_spacy.adaptation.configs import build, find_recipe, load_recipe
from sfda_spacy.adaptation.induction.probing import reactions
from sfda_spacy.adaptation.induction.selection import Neighbours
from sfda_spacy.adaptation.label_model import consensus
from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.language import languages_of
from sfda_spacy.core.records import Instance, Record, Scores
from sfda_spacy.core.task import get_task
from sfda_spacy.reporting.findings import judge
from sfda_spacy.reporting.gathering import gather
from sfda_spacy.tasks.negation.labeller import LABELS, negation_scores

NOUNS = ["жар", "кашу", "болн", "отек", "сыпа", "рана", "шума", "крова"]
FILLERS = ["она", "тако", "дене", "веле", "паки", "зело", "ныне"]
UNTRAINED = {"recipe.steps": ["induce", "weigh", "conventions", "trust", "guard"]}


def negated_probs(scores):
    return np.array([item.probs[0, 1] for item in scores])


def corpus(cue_follows=False, cues=("нема", "безо")):
    """Two clauses a sentence, each with a mention, and a truth for each mention."""
    random, instances, truth = Random(0), [], []
    for document in range(200):
        clauses = []
        for _ in range(2):
            cue = random.choice(cues) if random.random() < 0.2 else None
            words = [*random.sample(FILLERS, 2), cue or random.choice(FILLERS), "{}"]
            clauses.append((" ".join(words[::-1] if cue_follows else words), bool(cue)))
        nouns = random.sample(NOUNS, 2)
        text = "; ".join(clause for clause, _ in clauses).format(*nouns) + "."
        for noun, (_, negated) in zip(nouns, clauses, strict=True):
            focus = (text.index(noun), text.index(noun) + len(noun))
            instances.append(Instance(text, (focus,), document=document))
            truth.append(negated)
    return instances, np.array(truth)


@dataclass(eq=False)
class Vague:
    """Sure of one cue even from the wrong clause at times. The other it knows in short texts."""

    labels = LABELS

    def predict(self, instances):
        return [negation_scores(item, self.prob(item)) for item in instances]

    def prob(self, item):
        text, start = item.context, item.focus[0][0]
        clause = text.split(";")[text[:start].count(";")]
        if "нема" in clause or ("нема" in text and Random(text).random() < 0.3):
            return 0.95
        return (0.3 if ";" in text else 0.9) if "безо" in clause else 0.01


def adapted(instances, recipe="default", labelled=(), **options):
    task = get_task("negation")
    run = Run(task, Vague(), task.load_rules(task.builtin_rules), instances, **options)
    run.labelled = list(labelled)
    build(load_recipe(find_recipe("negation", recipe), False, UNTRAINED)["recipe"])(run.source, run)
    return run


def answers(run, instances):
    return negated_probs(run.labeller(run.source).predict(instances)) > 0.5


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_cues_and_their_direction_are_learnt_and_mend_the_model(direction):
    instances, truth = corpus(cue_follows=direction == "backward")
    run = adapted(instances)
    assert {(c.words, c.direction) for c in run.induced.file.cues} == {
        ("нема", direction),
        ("безо", direction),
    }
    assert ((negated_probs(Vague().predict(instances)) > 0.5) != truth).sum() > 30
    assert (answers(run, instances) == truth).all()
    assert judge(gather(run.source, run)).outcome == "better"


def test_written_rules_that_do_not_fit_are_left_out_with_a_warning():
    run = adapted(corpus()[0])
    assert run.rules is None and "do not fit" in run.warnings[0]
    assert [item["name"] for item in run.witnesses if not item["voted"]] == ["written rules"]


def test_english_rules_forced_on_another_language_are_not_called_better_and_are_undone():
    task, source = get_task("negation"), Vague()
    run = Run(task, source, task.load_rules(task.builtin_rules), corpus()[0])
    evidence = gather(source, run)
    assert not evidence.stress and judge(evidence).outcome in ("worse", "broken")
    assert build({"@sfda_stages": "sfda.FallBack.v1"})(source, run) is source
    assert run.rules is None and "fell back" in run.warnings[0]


def test_a_cue_that_few_documents_hold_stays_out_of_the_pipeline():
    instances = [
        replace(item, document=0) if "безо" in item.context else item for item in corpus()[0]
    ]
    assert "безо" not in adapted(instances).induced.to_text()


def test_labels_overturn_a_cue_in_sentences_that_were_not_labelled():
    instances, truth = corpus()
    excepted = np.array([item.context[: item.focus[0][0]].endswith("безо ") for item in instances])
    run = adapted(instances, labelled=gold_of(instances, truth & ~excepted)[:300])
    assert (answers(run, instances[300:]) == (truth & ~excepted)[300:]).all()


def gold_of(instances, truth):
    return [
        replace(item, target=negation_scores(item, negated), origin="gold")
        for item, negated in zip(instances, truth, strict=True)
    ]


def test_a_word_that_only_keeps_a_cue_company_gets_no_reaction():
    def reacting(words):
        found = reactions(Vague(), [(word, True) for word in words], NOUNS[:3], Neighbours([], ()))
        return {word: row[1] for (word, _), row in found.items()}

    found = reacting(["нема", "безо", *FILLERS])
    assert found["нема"] == 1 and found["безо"] > 0.8
    assert max(found[word] for word in FILLERS) == 0
    assert reacting(FILLERS) == {}


def test_labels_that_became_conventions_do_not_move_the_rates_too():
    task = get_task("negation")
    instances = [Instance(f"There is no rash {n}.", ((12, 16),), document=n) for n in range(30)]
    run = Run(task, Vague(), task.load_rules(task.builtin_rules), instances)
    run.labelled = gold_of(instances, [False] * 30)
    assert task.estimate_trust(run.source, run, 100)["negated.sure-yes.prior"] < 0.7
    build({"@sfda_stages": "sfda.LearnConventions.v1"})(run.source, run)
    assert task.estimate_trust(run.source, run, 100)["negated.sure-yes.prior"] == 0.97


def test_corrections_repeat_the_mistakes_and_sample_the_rest():
    instances, truth = corpus()
    run = Run(get_task("negation"), Vague(), None, instances, labelled=gold_of(instances, truth))
    feed = build({"@sfda_feeds": "sfda.Corrections.v1", "repeats": 3, "per_group": 10})
    given = Counter(id(item) for item in feed(run.source, run))
    wrong = (negated_probs(Vague().predict(instances)) > 0.5) != truth
    counts = np.array([given[id(item)] for item in run.labelled])
    assert set(counts[wrong]) == {3}
    assert counts[~wrong & truth].sum() == counts[~wrong & ~truth].sum() == 10


def test_label_model_finds_the_witness_that_guesses_and_lets_two_overrule_the_anchor():
    random = np.random.default_rng(0)
    truth = random.random(4000) < 0.2

    def witness(misses, alarms):
        said = np.where(truth, random.random(4000) > misses, random.random(4000) < alarms)
        return np.c_[~said, said] * 0.98 + 0.01

    votes = [witness(0.1, 0.01), witness(0.1, 0.02), witness(0.1, 0.02), witness(0.5, 0.5)]
    posterior = consensus(votes)
    errors = [((table[:, 1] > 0.5) != truth).sum() for table in (posterior, *votes)]
    assert errors[0] < min(errors[1:]) / 2


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("There is no sign of a fracture, and she was sent home.", True),
        ("Pt c/o HA x3d. SOB neg. Abd soft, NT/ND. LE edema: no. Hx DM, MI, PE.", True),
        ("Nessun segno di frattura, e la paziente non ha febbre da un mese.", False),
        ("Er is geen teken van een breuk en zij heeft ook niet gehoest.", False),
        ("Ez du sukarrik eta ez da ezer ikusi, baina hori ere bere etxean zen.", False),
        ("患者没有发烧。", False),
    ],
)
def test_english_is_told_from_other_languages_even_in_shorthand(text, english):
    assert (languages_of([text]) == ["en"]) == english


@dataclass(eq=False)
class Seasons:
    """Tags the first piece of "seasonal" only, and is unsure of it after "the"."""

    labels = ("O", "B-Season-Of-Year", "I-Season-Of-Year")

    def predict(self, instances):
        return [self.scores(item.context) for item in instances]

    def scores(self, text):
        pieces = list(re.finditer(r"season|\S+", text))
        probs = [(0.4 if "the" in text else 0.95) * (piece[0] == "season") for piece in pieces]
        return Scores.of([piece.span() for piece in pieces], [[1 - p, p, 0] for p in probs])


def test_a_word_list_mends_a_taggers_fragments_and_its_doubts():
    texts = [f"{n} seasonal rains" for n in range(9)] + ["the seasonal rains"]
    run = Run(get_task("time"), Seasons(), None, [Instance(text) for text in texts])
    assert not run.labeller(run.source).label([Record(texts[-1])])[0].times
    build({"@sfda_stages": "sfda.Induce.v1"})(run.source, run)
    run.induced = run.task.induced_from_data(run.induced.to_data(), Seasons.labels)
    [entity] = run.labeller(run.source).label([Record(texts[-1])])[0].times
    assert (entity.start, entity.end, entity.label) == (4, 12, "Season-Of-Year")


def write_notes(path, sentences):
    with path.open("w", encoding="utf-8") as file:
        for sentence, negated in sentences:
            start, end = re.search(r"\[.*]", sentence).span()
            span = {"start": start, "end": end - 2, "negated": negated}
            print(json.dumps({"text": re.sub(r"[][]", "", sentence), "spans": [span]}), file=file)
    return path


def negated_in(nlp, text, word):
    doc = nlp.make_doc(text)
    doc.ents = [doc.char_span(text.index(word), text.index(word) + len(word), "X")]
    span = nlp(doc).ents[0]
    return span._.is_negated, span._.sfda_negation_cue


def test_rules_alone_learn_a_convention_from_labels(tmp_path):
    sentences = [(f"She refused [treatment] on day {day}.", False) for day in range(8)]
    notes = write_notes(tmp_path / "notes.jsonl", sentences)
    metrics = adapt("negation", notes, tmp_path / "out", recipe="rules-only", labelled=notes)
    nlp = spacy.load(tmp_path / "out/model")
    assert metrics["labels_used"] == 8
    assert not negated_in(nlp, "He refused treatment.", "treatment")[0]
    assert negated_in(nlp, "He denied pain.", "pain") == (True, "denied")


def test_a_corrected_file_is_used_as_it_is_and_its_mistakes_are_named(tmp_path, negation_data):
    path = tmp_path / "induced.yml"
    path.write_text("cues:\n- {words: Zilch Of, label: Negated, direction: Forward, reach: 3}\n")
    options = {"recipe": "rules-only", "induced": path, "overrides": {"report.write": False}}
    adapt("negation", negation_data, tmp_path / "out", **options)
    nlp = spacy.load(tmp_path / "out/model")
    assert negated_in(nlp, "Seen. She has zilch of pain.", "pain") == (True, "zilch of")
    assert not negated_in(nlp, "Zilch of it was said to be her pain.", "pain")[0]
    path.write_text("cues:\n- {words: zilch, label: negatd}\n")
    with pytest.raises(SfdaError, match=r'induced.yml.*2.*unknown label "negatd"'):
        adapt("negation", negation_data, tmp_path / "bad", **options)


def test_flags_that_a_recipe_cannot_use_are_refused(tmp_path, negation_data, time_data):
    with pytest.raises(SfdaError, match="no use for --teacher"):
        adapt("negation", negation_data, tmp_path / "a", recipe="rules-only", teacher="any")
    with pytest.raises(SfdaError, match="cannot learn from --labelled"):
        adapt("time", time_data, tmp_path / "b", recipe="rules-only", labelled=time_data)


def test_an_nli_model_serves_as_source_and_as_teacher(tmp_path, negation_data):
    import tiny

    labels = ["contradiction", "entailment", "neutral"]
    nli = tiny.checkpoint(tmp_path / "nli", "RobertaForSequenceClassification", labels)
    quiet = {"report.write": False, "recipe.steps": ["weigh", "train"]}
    metrics = adapt(
        "negation", negation_data, tmp_path / "out", model=nli, teacher=nli, overrides=quiet
    )
    assert "teacher" in [item["name"] for item in metrics["witnesses"]]
    model = spacy.load(tmp_path / "out/model").get_pipe("sfda_negation").labeller.model
    [encoded] = model.encoder.encode([Instance("She denies fever.", ((11, 16),))])
    assert model.tokenizer.decode(encoded.windows[0].ids).endswith("There is fever.</s>")
    assert model.layout.columns == [1, 0]
