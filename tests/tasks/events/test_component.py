import pickle
import shutil

import pytest
import spacy

from sfda_spacy import SfdaError, adapt

TEXT = "She denies fever today. He reports cough at night."
EVENTS = ["denies", "fever", "reports", "cough"]


def events(nlp, text=TEXT):
    return [span.text for span in nlp(text).spans["sfda_events"]]


@pytest.fixture(scope="module")
def nlp(events_pipeline):
    return spacy.load(events_pipeline)


def test_events_have_scores_and_leave_entities_alone(nlp):
    (doc,) = nlp.pipe([TEXT])
    assert [span.text for span in doc.spans["sfda_events"]] == EVENTS
    assert [0.5 <= score <= 1 for score in doc.spans["sfda_events"].attrs["scores"]] == [True] * 4
    assert not doc.ents


def test_raw_text_becomes_negated_events(events_pipeline, negation_pipeline):
    nlp = spacy.load(events_pipeline)
    nlp.add_pipe("sfda_negation", source=spacy.load(negation_pipeline))
    negated = {span.text: span._.is_negated for span in nlp(TEXT).spans["sfda_events"]}
    assert (negated["fever"], negated["cough"]) == (True, False)


def test_pipeline_survives_pickle_with_its_trust(nlp):
    twin = pickle.loads(pickle.dumps(nlp))
    assert events(twin) == EVENTS
    assert twin.get_pipe("sfda_events").labeller.trust["clinical.share"] == 1


def test_initialized_component_loads_after_checkpoint_is_deleted(events_checkpoint, tmp_path):
    source = shutil.copytree(events_checkpoint, tmp_path / "source")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_events", config={"checkpoint": {"name": str(source)}})
    nlp.initialize()
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(source)
    assert events(spacy.load(tmp_path / "saved")) == EVENTS


def test_rules_only_needs_no_checkpoint(events_data, tmp_path):
    adapt("events", events_data, tmp_path / "out", recipe="rules-only")
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path / "out/model")))
    assert events(nlp, "She fainted, and had no chest pain.") == ["fainted", "pain"]


def test_lost_model_is_not_taken_for_rules_alone(events_pipeline, tmp_path):
    shutil.copytree(events_pipeline, tmp_path / "copy")
    shutil.rmtree(tmp_path / "copy/sfda_events/model")
    with pytest.raises((SfdaError, OSError, ValueError)):
        spacy.load(tmp_path / "copy")


def test_labels_add_a_round_and_lower_the_rules_say(events_checkpoint, events_data, tmp_path):
    overrides = {"report.write": False, "recipe.train.stage.min_steps": 0}
    settings = {"model": events_checkpoint, "labelled": events_data, "overrides": overrides}
    metrics = adapt("events", events_data, tmp_path / "out", **settings)
    assert list(metrics["rounds"][-1]["origins"]) == ["gold"]
    assert metrics["trust"]["rules_weight"] < 0.2
