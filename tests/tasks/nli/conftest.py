import pytest
import tiny


@pytest.fixture(scope="session")
def pairs():
    rows = []
    for number in range(20, 44):
        premise = f"The young patient took {number} tablets"
        rows += [
            (premise, f"The young patient took more than {number - 5} tablets", "entailment"),
            (premise, "The young patient took no tablets", "contradiction"),
            (premise, "The patient has a cough", "neutral"),
        ]
    return [dict(zip(("premise", "hypothesis", "label"), row, strict=True)) for row in rows]


@pytest.fixture(scope="session")
def nli_data(shelf, pairs):
    return tiny.write_jsonl(shelf / "nli.jsonl", pairs)


@pytest.fixture(scope="session")
def nli_checkpoint(shelf, encoder, nli_data):
    from sfda_spacy.workflows.train import train

    train(
        "nli", nli_data, base=encoder, output=shelf / "nli-source", overrides=tiny.training("nli")
    )
    return shelf / "nli-source"


@pytest.fixture(scope="session")
def nli_run(shelf, nli_checkpoint, nli_data):
    from sfda_spacy import adapt

    adapt("nli", nli_data, shelf / "nli-run", model=nli_checkpoint)
    return shelf / "nli-run"


@pytest.fixture(scope="session")
def reasoner(shelf, nli_data):
    from sfda_spacy import adapt

    adapt("nli", nli_data, shelf / "nli-rules", recipe="rules-only")
    return shelf / "nli-rules" / "model"
