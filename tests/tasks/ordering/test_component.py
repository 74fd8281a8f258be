import pickle
import shutil
from dataclasses import replace

import pytest
import spacy
import torch
from safetensors.torch import load_file, save_file
from tiny_ordering import ordered_notes

from sfda_spacy.core.docs import doc_of
from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Annotation, Record, Relation
from sfda_spacy.core.task import declared_layers, get_task
from sfda_spacy.tasks.ordering.labeller import question
from sfda_spacy.tasks.ordering.predictor import HEAD_FILE, PairModel
from sfda_spacy.temporal.consistency import is_consistent

DATED = "She fell in March 2019. She will return in May 2011."


def to_doc(nlp, record):
    return doc_of(nlp, record, declared_layers())


@pytest.fixture(scope="module")
def nlp(ordering_pipeline):
    return spacy.load(ordering_pipeline)


@pytest.fixture(scope="module")
def labeller(nlp):
    return nlp.get_pipe("sfda_event_order").labeller


def record_of(text, *words, **fields):
    events = [Annotation(text.index(w), text.index(w) + len(w), "EVENT") for w in words]
    return Record(text, events=tuple(events), **fields)


def unseen():
    for note in ordered_notes(10, seed=1):
        events = tuple(Annotation(**event) for event in note["events"])
        yield Record(note["text"], events=events), [link["label"] for link in note["relations"]]


def accuracy(labeller):
    hits = [
        link.label == label
        for record, gold in unseen()
        for link, label in zip(labeller.label([record])[0].relations, gold, strict=True)
    ]
    return sum(hits) / len(hits)


def test_pipeline_orders_all_pairs_of_unseen_notes(nlp, labeller):
    assert accuracy(labeller) > 0.85
    doc = nlp(to_doc(nlp, next(unseen())[0]))
    links = [Relation(**link) for link in doc._.sfda_relations]
    assert [(link.head, link.tail) for link in links][:4] == [(0, 1), (0, 2), (0, 3), (1, 2)]
    assert is_consistent(links) and doc._.sfda_order_caveats == []
    assert all(0 < link.score <= 1 and link.basis == "model" for link in links)


def test_narrative_weight_makes_the_order_that_of_the_text(nlp, ordering_pipeline):
    told = spacy.load(
        ordering_pipeline, config={"components.sfda_event_order.narrative_weight": 99}
    )
    record = record_of("She will return. She fell at home.", "return", "fell")
    links = [one(to_doc(one, record))._.sfda_relations[0] for one in (nlp, told)]
    assert [link["label"] for link in links] == ["after", "before"]


def test_asked_pairs_are_answered_as_they_were_asked(nlp):
    asked = (Relation(1, 0), Relation(0, 1), Relation(1, 1))
    record = record_of("She fell at home. She will return.", "fell", "return", relations=asked)
    links = nlp(to_doc(nlp, record))._.sfda_relations
    assert [link["label"] for link in links] == ["after", "before", "simultaneous"]


@pytest.mark.parametrize("words", [(), ("fell",)])
def test_fewer_than_two_events_have_no_relations(nlp, words):
    assert nlp(to_doc(nlp, record_of("She fell.", *words)))._.sfda_relations == []


def test_missing_events_and_wrong_pairs_are_explained(nlp, labeller):
    with pytest.raises(SfdaError, match="Put sfda_events before it"):
        nlp("She fell.")
    with pytest.raises(RecordError, match="names event 5, but there are 1"):
        labeller.label([record_of("She fell.", "fell", relations=(Relation(0, 5),))])
    with pytest.raises(RecordError, match="2,001 events"):
        labeller.label([Record("x", events=(Annotation(0, 1),) * 2001)])


@pytest.mark.parametrize(
    ("cues", "label", "basis"), [("hard", "after", "dates"), ("off", "before", "model")]
)
def test_dates_overrule_the_model_unless_cues_are_off(ordering_pipeline, cues, label, basis):
    nlp = spacy.load(ordering_pipeline, config={"components.sfda_event_order.cues": cues})
    (link,) = nlp(to_doc(nlp, record_of(DATED, "fell", "return")))._.sfda_relations
    assert (link["label"], link["basis"]) == (label, basis)


def test_time_limit_is_told_on_the_doc_and_in_a_warning(ordering_pipeline, capsys):
    nlp = spacy.load(ordering_pipeline, config={"components.sfda_event_order.time_limit": 1e-9})
    doc = nlp(to_doc(nlp, record_of("She stayed. We operated on her hip.", "stayed", "operated")))
    assert doc._.sfda_order_caveats == ["time_limit"]
    assert "time limit" in capsys.readouterr().err


def test_threshold_leaves_out_unsure_pairs(labeller):
    record = next(unseen())[0]
    scores = sorted(link.score for link in labeller.label([record])[0].relations)
    kept = replace(labeller, threshold=scores[-1]).label([record])[0].relations
    assert 0 < len(kept) < len(scores)


def test_long_document_is_encoded_once_whatever_its_pairs_and_spacing(labeller):
    def scores(gap):
        sentence = f"She{gap}fell at home.{gap}"
        starts = [n * len(sentence) + sentence.index("fell") for n in range(0, 120, 4)]
        record = Record(sentence * 120, events=tuple(Annotation(at, at + 4) for at in starts))
        return labeller.model.predict([question(record)])[0].probs

    pieces = []
    table = labeller.model.reader.module.get_input_embeddings()
    with table.register_forward_hook(lambda _, ids, __: pieces.append(ids[0].numel())):
        plain = scores(" ")
    assert len(plain) == 435
    assert sum(pieces) < 2.5 * len(
        labeller.model.reader.tokenizer.tokenize("She fell at home. " * 120)
    )
    assert scores(" \r\n\t") == pytest.approx(plain)


def test_component_survives_pickle(nlp):
    record = record_of(DATED, "fell", "return")
    twin = pickle.loads(pickle.dumps(nlp.get_pipe("sfda_event_order")))
    assert twin(to_doc(nlp, record))._.sfda_relations == nlp(to_doc(nlp, record))._.sfda_relations


def test_gold_turns_pairs_round_and_splits_a_contradiction():
    links = (Relation(1, 0, "includes"), Relation(0, 1, "before"), Relation(1, 2))
    (item,) = get_task("ordering").gold(record_of("a b c", *"abc", relations=links), ORDER_LABELS)
    assert item.target.units.tolist() == [[0, 1]]
    assert item.target.probs.tolist() == [[0.5, 0, 0, 0.5, 0]]


def test_wrong_checkpoints_are_refused_by_name(encoder, ordering_checkpoint, tmp_path):
    with pytest.raises(SfdaError, match=f"{encoder} is not an ordering checkpoint"):
        PairModel.open(str(encoder))
    folder = shutil.copytree(ordering_checkpoint, tmp_path / "copy")
    weights = load_file(ordering_checkpoint / HEAD_FILE)
    changes = {"newer": {"settings.format": torch.tensor(2)}, "fit": {"mean": torch.zeros(3)}}
    for cause, change in changes.items():
        save_file(weights | change, folder / HEAD_FILE)
        with pytest.raises(SfdaError, match=f"{folder}: .*{cause}"):
            PairModel.open(str(folder))
    (folder / HEAD_FILE).write_bytes(b"cut short")
    with pytest.raises(SfdaError, match="damaged"):
        PairModel.open(str(folder))
