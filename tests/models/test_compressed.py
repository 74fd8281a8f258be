import numpy as np
import onnx
import pytest
import tiny
import torch
import transformers

from sfda_spacy.adaptation.compression.distilling import common_pieces
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.formats import read_records
from sfda_spacy.models.checkpoint import Checkpoint
from sfda_spacy.models.lstm import StudentLSTM, read
from sfda_spacy.models.quantizing import quantize
from sfda_spacy.models.student import Student
from sfda_spacy.models.transformer import Layout, Transformer


def probs(scores):
    return np.concatenate([item.probs for item in scores])


@pytest.fixture(scope="module", params=["negation", "time"])
def setting(request):
    task = get_task(request.param)
    checkpoint, data = (request.getfixturevalue(f"{task.name}_{x}") for x in ("checkpoint", "data"))
    model = task.open_model(str(checkpoint), ModelOptions())
    instances = [item for record in read_records(data) for item in task.instances(record)][:30]
    long = Instance(" ".join(tiny.FINDINGS * 40), ((0, 5),) if task.name == "negation" else ())
    return model, quantize(model), [*instances, long]


@pytest.fixture(scope="module")
def student(setting):
    model, int8, _ = setting
    torch.manual_seed(0)
    reader = StudentLSTM(len(model.tokenizer), 16, len(model.labels))
    reader.table.normal_()
    return Student(reader, int8)


def test_int8_scores_are_close_to_the_originals(setting):
    model, int8, instances = setting
    assert np.abs(probs(int8.predict(instances)) - probs(model.predict(instances))).mean() < 0.005


@pytest.mark.parametrize("family", ["bert", "distilbert", "deberta-v2"])
def test_other_encoders_convert_too(family):
    tokenizer = tiny.tokenizer()
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(tokenizer), initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    module = transformers.AutoModelForSequenceClassification.from_config(config)
    layout = Layout("sequence", ["affirmed", "negated"], [0, 1], 64)
    model = Transformer(Checkpoint(family, module, tokenizer), layout)
    asked = [Instance(f"{text} is mild", ((0, len(text)),)) for text in tiny.FINDINGS]
    assert np.allclose(
        probs(quantize(model).predict(asked)), probs(model.predict(asked)), atol=0.05
    )


def test_int8_scores_do_not_depend_on_the_batch(setting):
    _, int8, instances = setting
    alone = [int8.predict([item])[0] for item in instances]
    assert np.allclose(probs(int8.predict(instances)), probs(alone), atol=1e-6)


def test_products_cannot_saturate_without_vnni(setting, tmp_path):
    setting[1].to_disk(tmp_path)
    graph = onnx.load(tmp_path / "model.onnx").graph
    used = {node.input[1] for node in graph.node if node.op_type == "MatMulIntegerToFloat"}
    matrices = [onnx.numpy_helper.to_array(t) for t in graph.initializer if t.name in used]
    assert len(matrices) == 12
    assert all(2 * 255 * int(np.abs(matrix).max()) < 2**15 for matrix in matrices)


def test_student_scores_do_not_depend_on_the_batch(setting, student):
    alone = [student.predict([item])[0] for item in setting[2]]
    assert np.allclose(probs(student.predict(setting[2])), probs(alone), atol=1e-5)


def test_unsure_student_hands_over_to_the_teacher(setting, student):
    _, int8, instances = setting
    unsure = Student(student.reader, int8, sure=0.99)
    assert np.array_equal(probs(unsure.predict(instances)), probs(int8.predict(instances)))


def test_mention_is_scored_on_its_own_pieces(setting):
    tokenizer = setting[1].tokenizer
    (reading,) = read(tokenizer, ["She denies\r\nCHEST pain, too."], [[(12, 22), (0, 3)]])
    words = [tokenizer.backend_tokenizer.decode(reading.ids[a : b + 1]) for a, b in reading.edges]
    assert [word.strip() for word in words] == ["chest pain", "she"]


def test_pieces_of_one_document_keep_their_pretrained_vectors(setting):
    int8 = setting[1]
    own = [Instance(f"a rash {n}", document=n) for n in range(3)]
    own += [Instance(f"a cough {n}", document=9) for n in range(3)]
    trained = int8.tokenizer.backend_tokenizer.decode(common_pieces(int8, own, ["denies"]))
    assert "rash" in trained
    assert "cough" not in trained
