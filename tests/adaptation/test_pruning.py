import pytest
import torch
import transformers

from sfda_spacy.adaptation.compression.pruning import narrow


def encoder(family):
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=50, num_hidden_layers=2, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    return transformers.AutoModel.from_config(config).eval()


@torch.no_grad()
def change_by_narrowing(body):
    """On texts that it was not narrowed on, as a share of the states' size."""
    rows = torch.randint(2, 50, (120, 12))
    before = body(rows[100:])[0]
    narrow(body, list(rows[:100]), heads=0.5, units=0.5)
    return float((body(rows[100:])[0] - before).norm() / before.norm())


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "camembert", "electra"])
def test_heads_and_units_that_do_nothing_are_the_ones_cut(family):
    body = encoder(family)
    for layer in body.encoder.layer:
        layer.attention.output.dense.weight.data[:, 8:24] = 0
        layer.output.dense.weight.data[:, ::2] = 0
    assert change_by_narrowing(body) < 0.02
    layer = body.encoder.layer[0]
    assert (len(layer.attention.self.key.weight), len(layer.intermediate.dense.weight)) == (16, 32)


def test_a_kept_unit_takes_over_the_work_of_its_twin():
    body = encoder("bert")
    for layer in body.encoder.layer:
        layer.attention.output.dense.weight.data[:, 16:] = 0
        for weight in layer.intermediate.dense.parameters():
            weight.data[32:] = weight.data[:32]
        outputs = layer.output.dense.weight.data
        outputs.normal_().div_(outputs.norm(dim=0))[:, 32:] *= 0.3
    assert change_by_narrowing(body) < 0.06
