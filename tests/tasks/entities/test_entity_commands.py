import json

import numpy as np
import pytest
import spacy
import tiny
import yaml
from tiny_entities import entity_notes
from typer.testing import CliRunner

from sfda_spacy import adapt
from sfda_spacy.cli import app
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.tasks.entities.parts import WordCover
from sfda_spacy.workflows.annotate.main import annotate
from sfda_spacy.workflows.compress import compress
from sfda_spacy.workflows.evaluate import evaluate
from sfda_spacy.workflows.inputs.mentions import with_mentions
from sfda_spacy.workflows.query.main import query

TEXT = "Ann Lee walked in New Bern with fever."
FOUND = [("Ann Lee", "PER"), ("New Bern", "LOC")]
NEW_TYPES = {"PER": "patient", "LOC": "town", "": "symptom"}


@pytest.fixture(scope="module")
def entities_run(shelf, entities_checkpoint, entities_data):
    adapt("entities", entities_data, shelf / "entities-run", model=entities_checkpoint)
    return shelf / "entities-run"


def ents(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_adapted_pipeline_sets_ents_unless_told_not_to(entities_run):
    assert ents(spacy.load(entities_run / "model")(TEXT)) == FOUND
    config = {"components.sfda_entities.set_ents": False}
    doc = spacy.load(entities_run / "model", config=config)(TEXT)
    assert not doc.ents and len(doc.spans["sfda_entities"]) == 2


def test_induced_names_are_in_the_run_folder_and_not_in_the_pipeline(entities_run):
    assert (
        "New Bern" in yaml.safe_load((entities_run / "gazetteer.yml").read_text())["names"]["LOC"]
    )
    saved = (path for path in (entities_run / "model").rglob("*") if path.is_file())
    assert not any(b"New Bern" in path.read_bytes() for path in saved)


def test_report_has_stress_tests_of_each_kind(entities_run):
    stress = json.loads((entities_run / "metrics.json").read_text())["stress"]
    own = ("SwapName", "RepeatName", "Capitals", "LowerName")
    assert {stress[f"sfda.{name}.v1"]["kind"] for name in own} == {
        "competence",
        "distraction",
        "noise",
    }


def test_edited_gazetteer_can_be_passed_back(entities_run, entities_data, tmp_path):
    edited = (entities_run / "gazetteer.yml").read_text().replace("LOC:", "TOWN:")
    (rules := tmp_path / "names.yml").write_text(edited)
    overrides = {"component.rules": [str(rules)]}
    adapt("entities", entities_data, tmp_path / "run", recipe="rules-only", overrides=overrides)
    assert ("New Bern", "TOWN") in ents(spacy.load(tmp_path / "run" / "model")(TEXT))


def test_annotate_writes_entities_with_scores(entities_run, tmp_path):
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"text": TEXT}, {"text": " "}])
    annotate(entities_run / "model", notes, tmp_path / "out.jsonl")
    first, blank = lines(tmp_path / "out.jsonl")
    assert [(TEXT[e["start"] : e["end"]], e["label"]) for e in first["entities"]] == FOUND
    assert all(0.5 < e["score"] <= 1 for e in first["entities"]) and blank["entities"] == []


def test_pipeline_finds_mentions_for_other_tasks(entities_run):
    (record,) = with_mentions([Record(TEXT)], pipeline=str(entities_run / "model"))
    assert [(TEXT[span.start : span.end], span.label) for span in record.spans] == FOUND


def test_find_takes_its_mentions_from_the_pipeline(entities_run, tmp_path):
    notes = tiny.write_jsonl(tmp_path / "notes.jsonl", [{"id": "n1", "text": TEXT}])
    words = ["find", notes, "--mentions", entities_run / "model", "--per", "mention"]
    result = CliRunner().invoke(app, [*map(str, words), "--output", str(tmp_path / "out.jsonl")])
    assert result.exit_code == 0, result.output
    assert [row["mention"] for row in lines(tmp_path / "out.jsonl")] == ["Ann Lee", "New Bern"]


def test_label_map_and_coarse_scores(entities_run, tmp_path):
    notes = entity_notes(30, seed=1, types={"PER": "person", "LOC": "place"})
    rows = [{"text": note["text"], "spans": note["entities"]} for note in notes]
    gold, model = tiny.write_jsonl(tmp_path / "ward.jsonl", rows), entities_run / "model"
    fine = evaluate(model, gold)
    assert fine["f1"] == 0 and fine["types_never_found"] == ["person", "place"]
    assert evaluate(model, gold, coarse=True)["f1"] == 1
    (maps := tmp_path / "maps.json").write_text('{"ward": {"Person ": "per", "place": null}}')
    mapped = evaluate(model, gold, label_map=maps)
    assert mapped["f1"] == 1 and list(mapped["labels"]) == ["PER"]
    maps.write_text('{"person": "LOC", "place": "PER"}')
    assert evaluate(model, gold, label_map=maps)["f1"] == 0
    maps.write_text('["person"]')
    with pytest.raises(SfdaError, match="no label map"):
        evaluate(model, gold, label_map=maps)


def test_other_tasks_refuse_coarse_scores(time_data):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    with pytest.raises(SfdaError, match="takes no --label-map or --coarse"):
        evaluate(nlp, time_data, coarse=True)


def test_new_type_starts_from_the_nearest_old_one_and_changes_no_answer(entities_checkpoint):
    task = get_task("entities")
    model = task.open_model(str(entities_checkpoint), ModelOptions())
    gold = Record(TEXT).with_layer("entities", [Annotation(18, 26, "town")])
    grown = task.fit_labels(model, [gold])
    weights = grown.output_layer.weight.detach().numpy()
    assert np.array_equal(*(weights[grown.labels.index(tag)] for tag in ("I-town", "I-LOC")))
    before, after = (m.predict([Instance(TEXT)])[0].probs.argmax(axis=1) for m in (model, grown))
    assert before.tolist() == after.tolist()


def test_labels_teach_new_types(entities_checkpoint, entities_data, tmp_path):
    labels = tiny.write_jsonl(tmp_path / "labels.jsonl", entity_notes(30, 1, NEW_TYPES))
    gold = tiny.write_jsonl(tmp_path / "gold.jsonl", entity_notes(30, 2, NEW_TYPES))
    adapt("entities", entities_data, tmp_path / "run", model=entities_checkpoint, labelled=labels)
    assert evaluate(tmp_path / "run" / "model", gold)["f1"] > 0.85


def test_query_suggests_the_pipelines_entities(entities_run, entities_data, tmp_path):
    assert query(entities_run / "model", entities_data, tmp_path / "sheet.csv", size=5) == 5
    assert "|PER}" in (tmp_path / "sheet.csv").read_text()


def test_student_finds_the_same_entities(entities_run, entities_data, tmp_path):
    compress(entities_run / "model", entities_data, tmp_path / "fast", method="student")
    fast = spacy.load(tmp_path / "fast")
    assert ents(fast(TEXT)) == FOUND
    assert fast.get_pipe("sfda_entities").labeller.trust["link_bonus"] == 0


@pytest.mark.parametrize("tags", [["O", "PER", "LOC"], ["O", "B-PER", "I-PER", "L-PER", "U-PER"]])
def test_other_tag_schemes_become_bio(tags, tmp_path):
    folder = tiny.checkpoint(tmp_path, "RobertaForTokenClassification", tags)
    labels = get_task("entities").open_model(str(folder), ModelOptions()).labels
    assert {"B-PER", "I-PER"} <= set(labels) and {tag[:2] for tag in labels} == {"O", "B-", "I-"}


@pytest.mark.parametrize(
    ("tags", "types"),
    [
        (["B_PER", "I_PER", "B_LOC"], {"PER", "LOC"}),
        (["PER-B", "PER-I", "B_CELL-B"], {"PER", "B_CELL"}),
        (["b-per", "i-per"], {"per"}),
        (["VITAMIN_B", "E_COLI"], {"VITAMIN_B", "E_COLI"}),
    ],
)
def test_other_spellings_of_tags_make_no_types_of_their_own(tags, types, tmp_path):
    folder = tiny.checkpoint(tmp_path, "RobertaForTokenClassification", ["O", *tags])
    labels = get_task("entities").open_model(str(folder), ModelOptions()).labels
    assert {tag[2:] for tag in labels[1:]} == types


def test_head_is_fitted_on_what_the_output_layer_reads(tmp_path):
    import transformers

    from sfda_spacy.tasks.entities.head import fit_head

    tokenizer, task = tiny.tokenizer(), get_task("entities")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    ids = {f"{name}_token_id": 1 for name in ("pad", "bos", "eos", "cls", "sep")}
    labels = dict(enumerate(["O", "B-LOC", "I-LOC"]))
    config = transformers.ModernBertConfig(
        vocab_size=len(tokenizer), num_hidden_layers=1, id2label=labels, **sizes, **ids
    )
    transformers.set_seed(0)
    transformers.ModernBertForTokenClassification(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = task.open_model(str(tmp_path), ModelOptions())
    gold = task.gold(Record(TEXT).with_layer("entities", [Annotation(18, 26, "LOC")]), model.labels)
    fit_head(model, gold, pull=0.0, steps=50)
    (window,) = model.windows(gold)
    assert model.predict(gold)[0].probs == pytest.approx(window.targets, abs=0.05)


def test_source_only_gives_the_entities_of_transformers_pipeline(tmp_path):
    import torch
    import transformers

    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        *"abcdeglnorsw.,'-£5",
        *(f"##{c}" for c in "abcdeglnorsw5"),
    ]
    tokenizer = transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)})
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        initializer_range=0.5,
        id2label=dict(enumerate(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])),
    )
    transformers.BertForTokenClassification(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    text = "Ann Lee's well-read son owes £55, as New Bern and Oslo agreed."
    peer = transformers.pipeline("ner", str(tmp_path), aggregation_strategy="first")
    wanted = [(e["start"], e["end"], e["entity_group"]) for e in peer(text)]
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_entities", config={"checkpoint": {"name": str(tmp_path)}})
    nlp.initialize()
    found = [(s.start_char, s.end_char, s.label_) for s in nlp(text).spans["sfda_entities"]]
    assert found == wanted and len(wanted) > 3


def test_word_cover_prefers_frequent_words_that_no_label_covers():
    texts = ["red fox", "red fox ran", "blue hen", "blue hen sat", "odd one out today"]
    done = Instance("a red fox", target=Scores.of([], np.zeros((0, 1))))
    gains = WordCover()([*map(Instance, texts), done], None)
    assert texts[gains.argmax()] == "blue hen" and gains[4] == 0
