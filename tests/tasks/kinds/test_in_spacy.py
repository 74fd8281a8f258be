import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.cli.evaluate import evaluate as spacy_evaluate
from spacy.cli.train import train as spacy_train
from spacy.tokens import Doc, DocBin, Span
from spacy.tokens.underscore import Underscore
from spacy.training import Example

from sfda_spacy import Instance, SfdaError, adapt, evaluate
from sfda_spacy.workflows.convert import convert

CONFIGS = Path(__file__).parents[3] / "configs" / "spacy"
UNTRAINED = {"recipe": "source-only", "overrides": {"report.write": False}}
FACTORIES = [name for name in spacy.blank("en").factory_names if name.startswith("sfda_")]


@pytest.mark.parametrize("name", FACTORIES)
def test_factory_declares_what_it_sets_and_scores(name):
    meta = spacy.blank("en").get_factory_meta(name)
    assert meta.assigns
    assert set(meta.scores) == {f"{name}_{metric}" for metric in "prf"}
    assert "@scorers" in meta.default_config["scorer"]


def test_analysis_names_what_a_component_lacks():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_cues")
    assert nlp.analyze_pipes()["problems"] == {"sfda_time_cues": ["doc.spans"]}
    nlp.add_pipe("sfda_time_lexicon", first=True)
    assert not any(nlp.analyze_pipes()["problems"].values())
    assert "Year" in nlp.pipe_labels["sfda_time_lexicon"]


@pytest.mark.parametrize("task", ["negation", "time", "events"])
def test_spacys_scores_are_those_of_evaluate(task, request):
    pipeline, data = (request.getfixturevalue(f"{task}_{what}") for what in ("pipeline", "data"))
    nlp = spacy.load(pipeline)
    corpus = spacy.registry.get("readers", "sfda.Corpus.v1")(data, task)
    scores, wanted = nlp.evaluate(list(corpus(nlp))), evaluate(pipeline, data)
    assert wanted["gold"] > 20
    assert scores[f"sfda_{task}_f"] == pytest.approx(wanted["f1"])
    assert scores[f"sfda_{task}_r"] == pytest.approx(wanted["recall"])


def test_spacy_evaluate_prints_the_score_of_a_docbin(
    negation_pipeline, negation_data, tmp_path, capsys
):
    convert(negation_data, tmp_path / "gold.spacy")
    scores = spacy_evaluate(str(negation_pipeline), tmp_path / "gold.spacy", silent=False)
    assert scores["sfda_negation_f"] == evaluate(negation_pipeline, negation_data)["f1"] > 0.9
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "sfda_negation" in line)
    assert line.split()[-1] == f"{100 * scores['sfda_negation_f']:.2f}"


def test_scores_of_a_spancat_are_not_overwritten(negation_pipeline, negation_data):
    nlp = spacy.load(negation_pipeline)
    examples = list(spacy.registry.get("readers", "sfda.Corpus.v1")(negation_data, "negation")(nlp))
    examples[0].predicted.spans["sc"] = []
    scores = nlp.get_pipe("sfda_negation").score(examples)
    assert "spans_sc_f" not in scores
    assert scores["spans_sfda_negation_f"] == scores["sfda_negation_f"]


def test_time_cues_are_scored_against_the_keys_that_the_reference_gives():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_time_cues")
    text = "She fell on 3 May 2019 and again on 4 June 2020."
    reference = nlp.make_doc(text)
    reference._.sfda_time_cues = [{"start": "2019-05-03"}, {"start": "1999-01-01"}]
    assert nlp.evaluate([Example(nlp.make_doc(text), reference)])["sfda_time_cues_f"] == 0.5


@pytest.mark.parametrize("task", ["negation", "time"])
def test_spacy_train_learns_from_a_pretrained_encoder(task, encoder, request, tmp_path):
    data = request.getfixturevalue(f"{task}_data")
    overrides = {"paths.train": str(data), "paths.dev": str(data), "paths.base": str(encoder)}
    overrides |= {"training.optimizer.learn_rate": 5e-3, "training.max_steps": 50}
    spacy_train(CONFIGS / f"{task}.cfg", tmp_path, overrides=overrides)
    trained = evaluate(tmp_path / "model-best", data)["f1"]
    assert trained > 0.9
    adapt(task, data, tmp_path / "out", model=tmp_path / "model-best", **UNTRAINED)
    assert evaluate(tmp_path / "out" / "model", data)["f1"] == pytest.approx(trained, abs=0.02)


def test_adapted_pipeline_is_a_source_model(negation_pipeline, negation_data, tmp_path):
    def scores(pipeline):
        model = spacy.load(pipeline).get_pipe("sfda_negation").labeller.model
        return model.predict([Instance("She denies fever.", ((11, 16),))])[0].probs

    adapt("negation", negation_data, tmp_path / "out", model=negation_pipeline.parent, **UNTRAINED)
    assert scores(tmp_path / "out" / "model") == pytest.approx(scores(negation_pipeline))
    adapt("assertion", negation_data, tmp_path / "flags", model=negation_pipeline, **UNTRAINED)
    assert evaluate(tmp_path / "flags" / "model", negation_data)["f1"] > 0.9
    with pytest.raises(SfdaError, match="needs a token classification head"):
        adapt("time", negation_data, tmp_path / "time", model=negation_pipeline, **UNTRAINED)


def test_docbin_gives_its_flags_in_a_new_process_and_no_name_is_taken(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "SIGN", "pattern": "fever"}])
    nlp.add_pipe("sfda_assertion_cues")
    DocBin(docs=[nlp("No fever.")], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    program = """
import spacy, sfda_spacy.tasks.assertion.factories
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab
Span.set_extension("is_family", default=False)
(doc,) = DocBin().from_disk("docs.spacy").get_docs(Vocab())
print(doc.ents[0]._.is_negated, doc.ents[0]._.sfda_status, hasattr(doc._, "sfda_typo"))
Span.remove_extension("is_negated")
print(Doc(Vocab()).from_bytes(doc.to_bytes()).ents[0]._.is_negated)
print(type(doc._).__getattr__.__module__)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output.split() == ["True", "absent", "False", "True", "spacy.tokens.underscore"]


@pytest.mark.parametrize("first", [True, False])
def test_section_category_is_shared_with_another_package(first, monkeypatch):
    def register_theirs():
        Span.set_extension("section_category", getter=lambda span: "theirs", force=True)

    monkeypatch.setattr(Underscore, "span_extensions", {})
    if first:
        register_theirs()
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_sections")
    if not first:
        register_theirs()
    text = "FAMILY HISTORY: Gout."
    assert nlp(text)[-2:]._.section_category == "family_history"
    assert nlp.make_doc(text)[-2:]._.section_category == "theirs"


def test_medspacy_imported_later_keeps_its_sections(monkeypatch):
    """It sets the extension of spans only where none is, and that of tokens too."""
    monkeypatch.setattr(Underscore, "span_extensions", {})
    monkeypatch.setattr(
        Underscore, "token_extensions", {"section_category": ("theirs", *[None] * 3)}
    )
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_sections")
    assert nlp.make_doc("Gout.")[:1]._.section_category == "theirs"


@pytest.mark.parametrize("name", ["sfda_negation", "sfda_negation_cues"])
def test_rules_only_pipeline_lends_its_component_under_either_name(name, negation_data, tmp_path):
    adapt("negation", negation_data, tmp_path / "out", recipe="rules-only")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "SIGN", "pattern": "fever"}])
    nlp.add_pipe(name, source=spacy.load(tmp_path / "out/model"))
    assert nlp("She denies fever.").ents[0]._.is_negated


def test_sentences_that_the_users_pipeline_has_set_end_a_scope():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_negation_cues")

    def negated(starts):
        doc = Doc(nlp.vocab, words=["no", "fever", "cough"], sent_starts=starts)
        doc.ents = [Span(doc, 2, 3, "SIGN")]
        return nlp(doc).ents[0]._.is_negated

    assert negated(None)
    assert not negated([True, False, True])
