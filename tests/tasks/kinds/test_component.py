import gc
import pickle
import shutil

import pytest
import spacy
import srsly
from spacy.tokens import DocBin, Span

from sfda_spacy import SfdaError, adapt
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.inference import annotate_records

TEXTS = ["She denies chest pain.", "She reports fever.", "Nothing here.", ""]


def recogniser():
    nlp = spacy.blank("en")
    patterns = [
        {"label": "PROBLEM", "pattern": [{"LOWER": word} for word in text.split()]}
        for text in ("chest pain", "fever")
    ]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    return nlp


def answers(docs):
    return [
        (ent.text, ent._.is_negated, round(ent._.sfda_negation_score, 4), ent._.sfda_negation_cue)
        for doc in docs
        for ent in doc.ents
    ]


def times(doc):
    return [(doc.text[s.start_char : s.end_char], s.label_) for s in doc.spans["sfda_times"]]


@pytest.fixture(scope="module")
def nlp(negation_pipeline):
    nlp = recogniser()
    nlp.add_pipe("sfda_negation", source=spacy.load(negation_pipeline))
    return nlp


def test_sourced_component_labels_another_pipelines_entities(nlp):
    first, second = answers(nlp.pipe(TEXTS))
    assert (first[:2], first[3]) == (("chest pain", True), "denies")
    assert (second[:2], second[3]) == (("fever", False), None)
    assert first[2] > 0.5 > second[2]


def test_one_document_at_a_time_equals_a_batch(nlp):
    assert answers(map(nlp, TEXTS)) == answers(nlp.pipe(TEXTS))


def test_pipeline_survives_pickle(nlp):
    assert answers(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == answers(nlp.pipe(TEXTS))


def test_pipeline_survives_bytes(nlp):
    twin = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert answers(twin.pipe(TEXTS)) == answers(nlp.pipe(TEXTS))


def test_two_processes_after_torch_has_used_two_threads(nlp):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        torch.ones(512, 512) @ torch.ones(512, 512)
        expected = answers(nlp.pipe(TEXTS * 4))
        assert answers(nlp.pipe(TEXTS * 4, n_process=2, batch_size=2)) == expected
    finally:
        torch.set_num_threads(threads)


def test_answers_survive_docbin(nlp):
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert answers(DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)) == answers(
        docs
    )


def test_saved_pipeline_loads_after_checkpoint_is_deleted(negation_checkpoint, tmp_path):
    source = shutil.copytree(negation_checkpoint, tmp_path / "source")
    nlp = recogniser()
    nlp.add_pipe("sfda_negation", config={"checkpoint": {"name": str(source)}}).initialize()
    expected = answers(nlp.pipe(TEXTS))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(source)
    assert answers(spacy.load(tmp_path / "saved").pipe(TEXTS)) == expected


def test_second_initialize_keeps_the_adapted_weights(negation_pipeline):
    nlp = spacy.load(negation_pipeline)
    model = nlp.get_pipe("sfda_negation").labeller.model
    nlp.initialize()
    assert nlp.get_pipe("sfda_negation").labeller.model is model


def test_component_without_a_model_says_how_to_get_one():
    nlp = recogniser()
    nlp.add_pipe("sfda_negation")
    with pytest.raises(SfdaError, match="initialize"):
        nlp("No fever.")


def test_extension_can_be_renamed_and_groups_chosen():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_negation_cues", config={"extension": "negex", "span_groups": ["sc"]})
    doc = nlp.make_doc("No fever or cough.")
    doc.spans["sc"], doc.ents = [doc[1:2]], [Span(doc, 3, 4, "PROBLEM")]
    doc = nlp(doc)
    assert doc.spans["sc"][0]._.negex is True
    assert doc.ents[0]._.sfda_negation_score is None


def test_threshold_can_be_set_when_loading(negation_pipeline):
    nlp = recogniser()
    strict = spacy.load(negation_pipeline, config={"components.sfda_negation.threshold": 1.0})
    nlp.add_pipe("sfda_negation", source=strict)
    assert [answer[1] for answer in answers(nlp.pipe(TEXTS))] == [False, False]


def test_time_pipeline_gives_spans_and_leaves_entities_alone(time_pipeline):
    doc = spacy.load(time_pipeline)("The cough began in June 2019, on 11/02/89.")
    found = {(span.text, span.label_) for span in doc.spans["sfda_times"]}
    assert {("June", "Month-Of-Year"), ("2019", "Year"), ("89", "Two-Digit-Year")} <= found
    assert len(doc.spans["sfda_times"].attrs["scores"]) == len(doc.spans["sfda_times"])
    assert not doc.has_annotation("ENT_IOB")


def test_time_spans_can_be_read_without_keeping_the_document():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    found = nlp("It began in May 2019.").spans["sfda_times"]
    gc.collect()
    assert [span.text for span in found] == ["May", "2019"]
    assert times(pickle.loads(pickle.dumps(found.doc))) == times(found.doc.copy())


def test_entities_inside_one_token_keep_their_offsets_through_docbin():
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    doc = nlp("Seen on 19980306 again.")
    assert times(doc) == [("1998", "Year"), ("03", "Month-Of-Year"), ("06", "Day-Of-Month")]
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert times(stored) == times(doc)


def test_records_get_the_same_answers_with_and_without_documents(negation_pipeline, time_pipeline):
    nlp = spacy.load(negation_pipeline)
    nlp.add_pipe("sfda_time", source=spacy.load(time_pipeline))
    spans = (Annotation(4, 11, "SIGN", extra={"own": 1}), Annotation(28, 33))
    records = [Record("Is afebrile since 19980306, cough too.", "7", spans=spans), Record("")]
    direct = list(annotate_records(nlp, records))
    nlp.add_pipe("sentencizer")
    assert list(annotate_records(nlp, records)) == direct
    assert [span.negated for span in direct[0].spans] == [True, False]
    assert len(direct[0].times) > 2


def test_pipeline_of_a_newer_format_is_refused(negation_data, tmp_path):
    adapt("negation", negation_data, tmp_path / "out", recipe="rules-only")
    state = tmp_path / "out/model/sfda_negation_cues/state.json"
    srsly.write_json(state, srsly.read_json(state) | {"format": 99})
    with pytest.raises(SfdaError, match="newer sfda_spacy"):
        spacy.load(tmp_path / "out/model")
