import os
from pathlib import Path

import catalogue
import pytest
import tiny
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def forget_registered_parts():
    """Every run uses every registered stress test, so one left behind changes later results."""
    before = set(catalogue.REGISTRY)
    yield
    for key in set(catalogue.REGISTRY) - before:
        # Built-in parts register on their first import, which may fall inside a test.
        built_in = getattr(catalogue.REGISTRY[key], "__module__", "").startswith("sfda_spacy")
        if key[1].startswith("sfda_") and not built_in:
            del catalogue.REGISTRY[key]


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora. Tests that use it are skipped without `SFDA_DATA`."""
    folder = os.environ.get("SFDA_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SFDA_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    """Holds what the session's fixtures build. Tests do not change it."""
    return tmp_path_factory.mktemp("shelf")


@pytest.fixture(scope="session", autouse=True)
def own_cache(shelf):
    """A built-in source model of a tiny encoder must not land in the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SFDA_CACHE", str(shelf / "cache"))
        yield


@pytest.fixture(scope="session")
def encoder(shelf):
    return tiny.checkpoint(shelf / "encoder")


@pytest.fixture(scope="session")
def negation_data(shelf):
    """A marked TSV with its labels file."""
    return tiny.write_tsv(shelf / "negation.tsv", tiny.marked_rows())


@pytest.fixture(scope="session")
def time_data(shelf):
    return tiny.write_jsonl(shelf / "time.jsonl", tiny.time_notes())


def _train(task, data, encoder, output):
    from sfda_spacy.workflows.train import train

    train(task, data, base=encoder, output=output, overrides=tiny.training(task))
    return output


@pytest.fixture(scope="session")
def negation_checkpoint(shelf, encoder, negation_data):
    """A tiny classifier that has learnt `negation_data`."""
    return _train("negation", negation_data, encoder, shelf / "negation-source")


@pytest.fixture(scope="session")
def time_checkpoint(shelf, encoder, time_data):
    return _train("time", time_data, encoder, shelf / "time-source")


@pytest.fixture(scope="session")
def negation_pipeline(shelf, negation_checkpoint, negation_data):
    """The `model` folder of a run of the default recipe."""
    from sfda_spacy import adapt

    adapt("negation", negation_data, shelf / "negation-run", model=negation_checkpoint)
    return shelf / "negation-run" / "model"


@pytest.fixture(scope="session")
def time_pipeline(shelf, time_checkpoint, time_data):
    from sfda_spacy import adapt

    adapt("time", time_data, shelf / "time-run", model=time_checkpoint)
    return shelf / "time-run" / "model"


@pytest.fixture(scope="session")
def events_data(shelf):
    from tiny_events import event_notes

    return tiny.write_jsonl(shelf / "events.jsonl", event_notes())


@pytest.fixture(scope="session")
def events_checkpoint(shelf, encoder, events_data):
    return _train("events", events_data, encoder, shelf / "events-source")


@pytest.fixture(scope="session")
def events_pipeline(shelf, events_checkpoint, events_data):
    from sfda_spacy import adapt

    adapt("events", events_data, shelf / "events-run", model=events_checkpoint)
    return shelf / "events-run" / "model"


@pytest.fixture(scope="session")
def ordering_data(shelf):
    from tiny_ordering import ordered_notes

    return tiny.write_jsonl(shelf / "ordering.jsonl", ordered_notes())


@pytest.fixture(scope="session")
def ordering_checkpoint(shelf, encoder, ordering_data):
    return _train("ordering", ordering_data, encoder, shelf / "ordering-source")


@pytest.fixture(scope="session")
def ordering_pipeline(shelf, ordering_checkpoint, ordering_data):
    from sfda_spacy import adapt

    adapt("ordering", ordering_data, shelf / "ordering-run", model=ordering_checkpoint)
    return shelf / "ordering-run" / "model"


@pytest.fixture(scope="session")
def entities_data(shelf):
    from tiny_entities import entity_notes

    return tiny.write_jsonl(shelf / "entities.jsonl", entity_notes())


@pytest.fixture(scope="session")
def entities_checkpoint(shelf, encoder, entities_data):
    return _train("entities", entities_data, encoder, shelf / "entities-source")
