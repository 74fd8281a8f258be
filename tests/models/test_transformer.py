import numpy as np
import pytest
import spacy
import tiny
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy import Instance, adapt
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.formats import read_records
from sfda_spacy.inference import annotate_records
from sfda_spacy.models import device
from sfda_spacy.models.batching import by_length

AWKWARD = st.text("ab 19/\n\r\t\x00\u00a0’é\u0301😀.", max_size=120)


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    """Random weights give probabilities in mid-range, where a difference would show."""
    folder = tmp_path_factory.mktemp("untrained")
    return tiny.checkpoint(folder, "RobertaForSequenceClassification", markers=True)


@pytest.fixture(scope="module")
def classifier(untrained):
    return get_task("negation").open_model(str(untrained), ModelOptions(max_length=24))


@pytest.fixture(scope="module")
def tagger(time_checkpoint):
    return get_task("time").open_model(str(time_checkpoint), ModelOptions(max_length=24))


def test_source_only_gives_the_probabilities_of_plain_transformers(untrained, tmp_path):
    rows = [*tiny.marked_rows(20), ("1", "No rash. He doesn’t have  <e> fever </e> , he says")]
    data = tiny.write_tsv(tmp_path / "rows.tsv", rows)
    adapt("negation", data, tmp_path / "out", model=untrained, recipe="source-only")
    records = annotate_records(spacy.load(tmp_path / "out/model"), read_records(data))
    plain = transformers.pipeline("text-classification", str(untrained), top_k=None, device="cpu")
    expected = [
        next(item["score"] for item in answer if item["label"] == "LABEL_1")
        for answer in plain([text for _, text in rows])
    ]
    assert np.ptp(expected) > 0.01
    np.testing.assert_allclose([r.spans[0].score for r in records], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("gpt2", {"n_embd": 16, "pad_token_id": None}),
        ("gpt2", {"n_embd": 16, "pad_token_id": 3}),
        ("xlnet", {"d_model": 16, "d_inner": 16}),
    ],
)
def test_padding_does_not_mislead_a_head_that_reads_the_last_piece(tmp_path, family, settings):
    tokenizer = tiny.tokenizer()
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(tokenizer), n_layer=1, n_head=2, initializer_range=0.3, **settings
    )
    torch.manual_seed(0)
    module = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    module.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    tails = ["", " today and he walked with mild chest pain"]
    expected = [
        module(**tokenizer(f"No <e> rash </e>{tail}", return_tensors="pt")).logits.softmax(-1)
        for tail in tails
    ]
    model = get_task("negation").open_model(str(tmp_path), ModelOptions(markers="<e> </e>"))
    scores = model.predict([Instance(f"No rash{tail}", ((3, 7),)) for tail in tails])
    for found, wanted in zip(scores, expected, strict=True):
        np.testing.assert_allclose(found.probs, wanted.detach(), atol=1e-5)


def test_tagger_gives_the_probabilities_of_plain_transformers(tagger, time_checkpoint):
    text = "It began in June 2011."
    module = transformers.AutoModelForTokenClassification.from_pretrained(time_checkpoint)
    inputs = tagger.tokenizer(text, return_tensors="pt", return_offsets_mapping=True)
    offsets = inputs.pop("offset_mapping")[0]
    expected = module(**inputs).logits.softmax(-1)[0, offsets[:, 0] < offsets[:, 1]]
    scores = tagger.predict([Instance(text), Instance(text + " A longer one.")])[0]
    np.testing.assert_allclose(scores.probs, expected.detach(), atol=1e-5)


@given(AWKWARD, st.text("ab é", min_size=1, max_size=80).filter(str.strip), AWKWARD)
def test_window_always_holds_both_markers(classifier, left, mention, right):
    question = Instance(left + mention + right, ((len(left), len(left + mention)),))
    (window,) = classifier.encoder.encode([question])[0].windows
    pieces = classifier.tokenizer.convert_ids_to_tokens(window.ids.tolist())
    assert len(pieces) <= 24
    assert (pieces[0], pieces[-1]) == ("<s>", "</s>")
    assert pieces.count("<e>") == pieces.count("</e>") == 1


@given(AWKWARD.filter(str.strip))
def test_units_cover_each_visible_character_once(tagger, text):
    (scores,) = tagger.predict([Instance(text)])
    covered = [at for start, end in scores.units for at in range(start, end)]
    assert len(scores.probs) == len(scores.units)
    assert covered == sorted(set(covered))
    visible = {at for at, character in enumerate(text) if not character.isspace()}
    assert visible <= set(covered)
    assert all({start, end - 1} <= visible for start, end in scores.units)


def test_no_entity_is_lost_between_windows(time_checkpoint):
    task = get_task("time")
    model = task.open_model(str(time_checkpoint), ModelOptions(max_length=16))
    text = "cough began in June 2011 and is mild " * 20
    (encoded,) = model.encoder.encode([Instance(text)])
    whole = model.tokenizer(text)["input_ids"]
    read = np.concatenate([window.ids[window.positions] for window in encoded.windows])
    visible = [piece for piece in whole[1:-1] if model.tokenizer.decode(piece).strip()]
    assert read.tolist() == visible
    assert all(window.positions.min() > 2 for window in encoded.windows[1:])


def test_crlf_and_curly_quotes_change_no_score(classifier):
    plain = Instance("He isn't\nin pain", ((12, 16),))
    fancy = Instance("He isn’t\r\nin\u00a0pain", ((13, 17),))
    first, second = classifier.predict([plain, fancy])
    np.testing.assert_allclose(first.probs, second.probs, atol=1e-6)


def test_repeated_instances_are_computed_once(classifier):
    sizes = []
    with classifier.module.register_forward_hook(lambda m, i, out: sizes.append(len(out.logits))):
        scores = classifier.predict([Instance("No fever", ((3, 8),))] * 50)
    assert (len(scores), sizes) == (50, [1])
    assert not classifier.module.training


def test_batches_halve_when_memory_runs_out(classifier):
    questions = [Instance("No fever" + "." * n, ((3, 8),)) for n in range(12)]
    expected = [scores.probs for scores in classifier.predict(questions)]
    model = classifier.copy()

    def small_memory(module, args, kwargs):
        if len(kwargs["input_ids"]) > 3:
            raise torch.OutOfMemoryError

    model.module.register_forward_pre_hook(small_memory, with_kwargs=True)
    np.testing.assert_allclose([s.probs for s in model.predict(questions)], expected, atol=1e-5)


@given(st.lists(st.integers(1, 300)), st.integers(1, 2000))
def test_batches_keep_the_budget_and_lose_nothing(lengths, budget):
    batches = by_length(lengths, budget)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[i] for i in b) <= budget for b in batches)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
@pytest.mark.parametrize("task", ["negation", "time"])
def test_pipeline_adapted_on_a_gpu_answers_alike_on_the_cpu(request, task, tmp_path):
    data, source = (request.getfixturevalue(f"{task}_{kind}") for kind in ("data", "checkpoint"))

    def answers():
        nlp = spacy.load(tmp_path / "out/model")
        records = annotate_records(nlp, read_records(data))
        return [(a.start, a.label, a.negated) for r in records for a in r.spans or r.times]

    try:
        metrics = adapt(task, data, tmp_path / "out", model=source, gpu_id=0)
        on_gpu = answers()
    finally:
        device.use_device(-1)
    assert metrics["config"]["hardware"]["batch_size"] == 32
    assert on_gpu == answers()


def test_mixed_precision_reaches_the_network(classifier):
    """Thinc's own shim would switch it off on the way. The switch exists without a GPU too."""
    model, seen = classifier.copy(), []
    model.module.register_forward_pre_hook(
        lambda *_: seen.append(torch.is_autocast_enabled("cuda"))
    )
    torch.set_autocast_enabled("cuda", True)
    try:
        model.predict([Instance("No fever", ((3, 8),))])
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen == [True]


def test_copy_never_leaves_its_device(classifier, monkeypatch):
    """Weights on torch's meta device cannot be moved to the CPU."""
    monkeypatch.setattr(device, "_chosen", torch.device("meta"))
    assert classifier.copy().copy().module.device.type == "meta"


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_gpu_inference_computes_in_half_precision(classifier, monkeypatch):
    monkeypatch.setattr(device, "_chosen", torch.device("cuda", 0))
    model, seen = classifier.copy(), []
    model.mixed_precision = True
    model.output_layer.register_forward_hook(lambda _, __, output: seen.append(output.dtype))
    model.predict([Instance("No fever", ((3, 8),))])
    assert seen == [device.half_precision(model.device)]
