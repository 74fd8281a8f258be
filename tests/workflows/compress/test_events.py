from random import Random

import onnx
import pytest
import spacy
import tiny
from tiny_events import event_notes
from tokenizers import Tokenizer, models, pre_tokenizers

from sfda_spacy import SfdaError, evaluate
from sfda_spacy.adaptation.compression.distillation import word_variants
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Instance
from sfda_spacy.models.ensemble import Ensemble
from sfda_spacy.workflows.compress import compress


def kinds(nlp):
    return {task: part.labeller.model.kind for task, part in components_of(nlp).items()}


@pytest.fixture(scope="module")
def ensemble(events_pipeline, tmp_path_factory):
    nlp = spacy.load(events_pipeline)
    labeller = nlp.get_pipe("sfda_events").labeller
    labeller.model = Ensemble([labeller.model] * 2)
    nlp.to_disk(folder := tmp_path_factory.mktemp("ensemble"))
    return folder


def test_each_member_of_an_ensemble_is_compressed_once(ensemble, events_data, tmp_path):
    compress(ensemble, events_data, tmp_path / "fast", method="int8")
    model = spacy.load(tmp_path / "fast").get_pipe("sfda_events").labeller.model
    assert [member.kind for member in model.members] == ["int8", "int8"]
    with pytest.raises(SfdaError, match="already compressed"):
        compress(tmp_path / "fast", events_data, tmp_path / "twice", method="student")


@pytest.mark.parametrize(("method", "name"), [("int8", "events_pipeline"), ("student", "ensemble")])
def test_events_are_kept_and_get_no_gate(method, name, request, events_data, tmp_path):
    original = request.getfixturevalue(name)
    (result,) = compress(original, events_data, tmp_path / "fast", method=method)
    assert result.f1 > 0.9 and "events" in str(result)
    fast = spacy.load(tmp_path / "fast")
    assert kinds(fast) == {"events": "int8"}
    assert evaluate(fast, events_data, compare=original)["comparison"]["gain"]["f1"] > -0.05


def test_the_student_has_fewer_layers_than_its_teacher(events_pipeline, events_data, tmp_path):
    def layers(method):
        compress(events_pipeline, events_data, tmp_path / method, method=method)
        graph = spacy.load(tmp_path / method).get_pipe("sfda_events").labeller.model.graph
        return sum(node.op_type == "Softmax" for node in onnx.load_from_string(graph).graph.node)

    assert (layers("student"), layers("int8")) == (1, 2)


def test_variants_bring_in_whole_words_with_the_same_ending():
    words = ["?", "walked", "jumped", "garden", "##ented"]
    tokenizer = Tokenizer(models.WordPiece({w: n for n, w in enumerate(words)}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    variants = word_variants([Instance("She walked home.")], tokenizer, Random(0))
    assert {next(variants).context for _ in range(50)} == {"She walked home.", "She jumped home."}


def test_an_ordering_pipeline_is_refused(ordering_pipeline, ordering_data, tmp_path):
    with pytest.raises(SfdaError, match="orders events"):
        compress(ordering_pipeline, ordering_data, tmp_path / "fast", method="student")
    assert not list(tmp_path.iterdir())


def test_a_combined_pipeline_keeps_its_order_and_fits_negation_on_its_events(
    events_pipeline, negation_pipeline, ordering_pipeline, tmp_path, capsys
):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_events", source=spacy.load(events_pipeline))
    groups = {"components.sfda_negation.span_groups": ["sfda_events"]}
    nlp.add_pipe("sfda_negation", source=spacy.load(negation_pipeline, config=groups))
    nlp.add_pipe("sfda_event_order", source=spacy.load(ordering_pipeline))
    nlp.to_disk(tmp_path / "whole")
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", event_notes(20))
    compress(tmp_path / "whole", notes, tmp_path / "fast", method="int8")
    messages = capsys.readouterr().err
    assert "Left unchanged: sfda_event_order" in messages and "candidate" not in messages
    fast = spacy.load(tmp_path / "fast")
    assert kinds(fast) == {"events": "int8", "negation": "int8", "ordering": "pairs"}
    doc = fast("She denies fever today.")
    assert doc.spans["sfda_events"][-1]._.is_negated and doc._.sfda_relations
