import json
import shutil

import pytest
import spacy
import tiny

from sfda_spacy import SfdaError
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.evaluation.profile import FILE, find_profile
from sfda_spacy.formats import read_records
from sfda_spacy.workflows.divergence import divergence
from sfda_spacy.workflows.query.main import query
from sfda_spacy.workflows.train import train, write_profile

TIME = get_task("time")


@pytest.fixture(scope="module")
def profiled(tmp_path_factory, time_checkpoint, time_data):
    folder = shutil.copytree(time_checkpoint, tmp_path_factory.mktemp("profiled") / "source")
    records = list(read_records(time_data, labels=True, task="time"))
    write_profile(folder, TIME, TIME.open_model(str(folder), ModelOptions()), records)
    return folder


def pipeline(checkpoint, shift=0.0):
    nlp = spacy.blank("en")
    model = TIME.open_model(str(checkpoint), ModelOptions())
    model.module.base_model.encoder.layer[-1].output.LayerNorm.bias.data += shift
    nlp.add_pipe("sfda_time").labeller = TIME.labeller(model, None)
    return nlp


def test_train_saves_a_profile_only_when_asked(negation_checkpoint, encoder, tmp_path):
    assert not (negation_checkpoint / FILE).exists()
    rows = [(label, f"Quillon 4471: {text}") for label, text in tiny.marked_rows(60)]
    data = tiny.write_tsv(tmp_path / "data.tsv", rows)
    overrides = {"training.epochs": 1, "training.min_steps": 1}
    train("negation", data, base=encoder, output=tmp_path / "m", profile=True, overrides=overrides)
    profile = find_profile(tmp_path / "m")
    negated = sum(label == "1" for label, _ in rows) / len(rows)
    assert profile.label_rates["negated"] == pytest.approx(negated, abs=1e-6)
    assert len(profile.embedding.mean) == 32 and not profile.words
    # The digest must be that of the weights as they are saved.
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_negation_cues")
    assert query(nlp, data, tmp_path / "a.csv", strategy="daq-cs", source=tmp_path / "m", size=2)


def test_profile_lies_at_zero_from_its_own_corpus(profiled, time_data):
    profile = find_profile(profiled)
    assert profile.words["began"] == 60 and list(profile.words) == sorted(profile.words)
    result = divergence(profiled, time_data)
    assert (result["overlap"], result["kl"], result["jensen_shannon"]) == (1, 0, 0)


def test_ordering_profile_has_link_rates_and_no_embedding(tmp_path):
    links = Relation(0, 1, "before"), Relation(1, 0, "after"), Relation(0, 1)
    record = Record("fell, rose", events=(Annotation(0, 4), Annotation(6, 10)), relations=links)
    write_profile(tmp_path, get_task("ordering"), None, [record])
    profile = find_profile(tmp_path)
    assert profile.label_rates == {"after": 0.5, "before": 0.5} and profile.embedding is None


def test_daq_cs_chooses_from_a_profile_what_it_chooses_from_the_data(profiled, time_data, tmp_path):
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", tiny.time_notes(20, seed=1))
    alone = shutil.copy(profiled / FILE, tmp_path / "alone.json")
    nlp, sheets = pipeline(profiled), set()
    for source in (time_data, profiled, alone):
        query(nlp, notes, tmp_path / "a.csv", strategy="daq-cs", source=source, size=8, force=True)
        sheets.add((tmp_path / "a.csv").read_text())
    assert len(sheets) == 1


def test_adapted_weights_never_meet_the_sources_mean(profiled, time_data, tmp_path):
    adapted = pipeline(profiled, shift=0.5)
    settings = {"strategy": "daq-cs", "size": 2, "force": True}
    assert query(adapted, time_data, tmp_path / "a.csv", source=profiled / FILE, **settings) == 2
    alone = shutil.copy(profiled / FILE, tmp_path)
    with pytest.raises(SfdaError, match="other weights"):
        query(adapted, time_data, tmp_path / "a.csv", source=alone, **settings)
    (tmp_path / FILE).write_text(
        json.dumps(json.loads((profiled / FILE).read_text()) | {"task": "events"})
    )
    with pytest.raises(SfdaError, match="for the events task"):
        query(adapted, time_data, tmp_path / "a.csv", source=alone, **settings)


@pytest.mark.parametrize(
    ("strategy", "given", "message"),
    [
        ("daq-cc", False, "source data with --source."),
        ("daq-cs", False, "train --profile"),
        ("daq-cc", True, "no checkpoint or profile"),
        ("entropy", True, "reads no source"),
    ],
)
def test_strategy_and_source_must_go_together(profiled, tmp_path, strategy, given, message):
    source = profiled if given else None
    with pytest.raises(SfdaError, match=message):
        query("unopened", "unread", tmp_path / "a.csv", strategy=strategy, source=source)
