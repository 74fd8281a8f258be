import pytest

from sfda_spacy.temporal.lexicon import TimeLexicon


@pytest.fixture(scope="package")
def find():
    lexicon = TimeLexicon.load()
    return lambda text: lexicon.find(text).entities
