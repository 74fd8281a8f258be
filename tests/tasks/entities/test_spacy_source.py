import pytest
import spacy
import tiny
from spacy.training import Example
from tiny_entities import entity_notes

from sfda_spacy import adapt
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.workflows.evaluate import evaluate

NO_REPORT = {"report.write": False}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner", config={"model": {"tok2vec": {"width": 32, "depth": 1}}})
    examples = [
        Example.from_dict(nlp.make_doc(note["text"]), {"entities": spans})
        for note in entity_notes(40)
        for spans in [[tuple(entity.values()) for entity in note["entities"]]]
    ]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for batch in spacy.util.minibatch(examples * 5, 8):
        nlp.update(batch, sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("ner"))
    return folder


def test_source_only_gives_the_pipelines_own_ents(source, entities_data, tmp_path):
    adapt("entities", entities_data, tmp_path / "run", model=source, recipe="source-only")
    text = "Tom Reed-Park met Zoe in  New Bern, near Oslo."
    ours, theirs = (
        [(ent.text, ent.label_) for ent in spacy.load(path)(text).ents]
        for path in (tmp_path / "run" / "model", source)
    )
    assert ours == theirs != []


def test_labels_teach_a_new_type_and_leave_no_word_behind(source, entities_data, tmp_path):
    notes = entity_notes(20, 1, {"PER": "PER", "LOC": "LOC", "": "symptom"})
    labels = tiny.write_jsonl(
        tmp_path / "labels.jsonl", [*notes, {"text": "Quixley", "entities": []}]
    )
    adapt(
        "entities",
        entities_data,
        tmp_path / "run",
        model=source,
        labelled=labels,
        overrides=NO_REPORT,
    )
    assert evaluate(tmp_path / "run" / "model", labels)["labels"]["symptom"]["f1"] > 0.8
    saved = (path for path in (tmp_path / "run" / "model").rglob("*") if path.is_file())
    assert not any(b"Quixley" in path.read_bytes() for path in saved)


def test_recipes_for_transformers_are_refused(source, entities_data, tmp_path):
    with pytest.raises(SfdaError, match="trains a transformer"):
        adapt("entities", entities_data, tmp_path / "run", model=source, recipe="self-training")


def test_pipeline_without_an_ner_is_refused(entities_data, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(SfdaError, match="without an ner"):
        adapt("entities", entities_data, tmp_path / "run", model=tmp_path / "blank")
