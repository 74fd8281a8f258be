import json
from pathlib import Path
from string import ascii_lowercase

import pytest

from sfda_spacy import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.divergence import count_words
from sfda_spacy.evaluation.profile import FILE, find_profile, known_words

STORED = Path(__file__).parent / "stored" / "profile-1.json"


def common(texts, ids):
    records = [Record(text, id) for text, id in zip(texts, ids, strict=False)]
    return count_words(records, find_common=True).common


def varied(text, count):
    return [f"{text} x{letter}" for letter in ascii_lowercase[:count]]


def test_a_word_needs_ten_documents_however_often_one_uses_it():
    assert common(varied("fever", 10), ascii_lowercase) == {"fever"}
    assert not common(varied("fever " * 50, 9), ascii_lowercase)
    assert not common(varied("fever", 20), "ab" * 10)


def test_copies_of_a_note_are_one_document():
    assert not common([f"Has fever on day {day}" for day in range(20)], ascii_lowercase)


def test_rows_without_an_id_are_documents_only_if_they_are_long():
    assert not common(varied("fever", 26), [None] * 26)
    assert common(varied("fever " * 400, 10), [None] * 10) == {"fever"}


def test_names_numbers_codes_and_addresses_are_never_common():
    text = "Quillon QUILLON 4471 mrn4471 quillon@ward.example ward.example seen in March."
    assert common(varied(text, 20), ascii_lowercase) == {"seen", "in", "march"}


def test_a_sentence_counts_once_for_all_of_its_mentions():
    rows = [Record(text, excerpt=True) for text in ("no rash.", "no rash .", "no rash .")]
    assert count_words(rows).counts["rash"] == 1
    assert count_words([Record("no rash")] * 3).counts["rash"] == 3


def test_profile_of_format_1_is_still_read():
    assert known_words(STORED) == {"cough", "fever", "no"}
    embedding = find_profile(STORED).embedding
    assert (embedding.mean, embedding.layer) == ([0.6, -0.3], -1)


def test_data_is_no_profile_and_a_model_without_one_is_refused(time_data, encoder, tmp_path):
    assert known_words(time_data) is known_words(tmp_path) is known_words("-") is None
    with pytest.raises(SfdaError, match="sfda train --profile"):
        known_words(encoder)
    (tmp_path / "config.cfg").touch()
    with pytest.raises(SfdaError, match="a pipeline holds no"):
        known_words(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sfda_profile": 2}, "profile format 2"),
        ({"words": {"secret": -1}}, '"words" is damaged'),
        ({"embedding": {"instances": 1, "weights": "", "mean": []}}, '"embedding" is damaged'),
        ({"words": {}}, "lists no words"),
        (None, "not valid JSON"),
    ],
)
def test_damaged_profile_is_refused(tmp_path, change, message):
    text = STORED.read_text()
    (tmp_path / FILE).write_text(json.dumps(json.loads(text) | change) if change else text[:50])
    with pytest.raises(SfdaError, match=message) as caught:
        known_words(tmp_path)
    assert "secret" not in str(caught.value)
