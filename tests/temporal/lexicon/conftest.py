import pytest

from sfda_spacy.temporal.lexicon import TimeLexicon


@pytest.fixture(scope="session")
def lexicon():
    return TimeLexicon.load()


@pytest.fixture
def tagged(lexicon):
    """The entities of a text, written as "words=Label" with " | " between them."""

    def tag(text, using=lexicon):
        entities = using.find(text).entities
        return " | ".join(f"{text[found.start : found.end]}={found.label}" for found in entities)

    return tag
