import numpy as np
import torch

from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.models.embedding import embed, weights_digest


def test_embedding_is_the_last_layers_mean_whatever_else_is_in_the_batch(time_checkpoint):
    model = get_task("time").open_model(str(time_checkpoint), ModelOptions())
    short, long = Instance("Fever in June."), Instance("The rash began in March. " * 60)
    rows = embed(model, [long, short, long], -1)
    with torch.no_grad():
        states = model.module.base_model(**model.tokenizer(short.context, return_tensors="pt"))
    np.testing.assert_allclose(rows[1], states.last_hidden_state[0].mean(0), atol=1e-5)
    np.testing.assert_array_equal(rows[0], rows[2])
    assert not np.allclose(rows[1], embed(model, [short], 1)[0], atol=1e-2)
    assert 0.5 < np.linalg.norm(rows[0]) / np.linalg.norm(rows[1]) < 2
    assert embed(model, [], 1).shape == (0, 32)


def test_digest_follows_the_encoder_and_not_the_head(time_checkpoint):
    model = get_task("time").open_model(str(time_checkpoint), ModelOptions())
    before = weights_digest(model)
    model.module.classifier.bias.data += 1
    assert weights_digest(model) == before
    model.module.base_model.encoder.layer[-1].output.dense.bias.data += 1
    assert weights_digest(model) != before
