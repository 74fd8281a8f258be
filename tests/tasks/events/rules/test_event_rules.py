import pytest

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.tasks.events.cues import read
from sfda_spacy.tasks.events.labeller import DEFAULT_LOG_ODDS, SHIFTS
from sfda_spacy.tasks.events.lexicon import EventLexicon, genres_of, tokens_in

LEXICON = EventLexicon.load()


def cues(text, word, lexicon=LEXICON):
    return next(set(item.cues) for item in read(text, lexicon) if item.text == word)


def extended(tmp_path, content):
    (tmp_path / "mine.yml").write_text(content)
    return EventLexicon.load(["sfda.events.v1", str(tmp_path / "mine.yml")])


CASES = [
    ("She has chest pains.", "pains", "term", "modifier"),
    ("Seen at the pain clinic.", "pain", "modifier", "term"),
    ("Chest pain\nFever\nCough", "pain", "term", "modifier"),
    ("Chest pain\rFever", "pain", "term", "modifier"),
    ("Seen at the pain\nclinic.", "pain", "modifier", "term"),
    ("Pt c/o SOB and CP, s/p CABG.", "cabg", "term", "last"),
    ("A cholecystectomy was performed.", "cholecystectomy", "term", "carrier"),
    ("A cholecystectomy was performed.", "performed", "carrier", "term"),
    ("She takes amoxicillin and aspirin.", "aspirin", "drug", "term"),
    ("We read the telegram.", "telegram", "last", "term"),
    ("The wall showed some fragmentation.", "fragmentation", "nominal", "term"),
    ("She had no fever.", "fever", "term", "after-negator"),
    ("He didn\u2019t stir.", "stir", "after-negator", "after-modal"),
    ("He would have jumped.", "jumped", "after-modal", "passive"),
    ("He would not stay but jumped.", "jumped", "action", "after-modal"),
    ("If it rained, she hurried.", "rained", "after-condition", "action"),
    ("If it rained, she hurried.", "hurried", "action", "after-condition"),
    ("She wanted to sail.", "wanted", "state", "infinitive"),
    ("She wanted to sail.", "sail", "infinitive", "past"),
    ("He always rode home. She waved.", "rode", "after-habit", "in-question"),
    ("He always rode home. She waved.", "waved", "past", "with-habit"),
    ("Suddenly he ran and hid.", "hid", "with-action", "in-long"),
    ('"Who rang?" she asked.', "rang", "in-speech", "noun"),
    ('"Who rang?" she asked.', "asked", "past", "in-speech"),
]


@pytest.mark.parametrize(("text", "word", "wanted", "unwanted"), CASES)
def test_cues(text, word, wanted, unwanted):
    assert cues(text, word) & {wanted, unwanted} == {wanted}


def test_every_weight_belongs_to_a_cue_that_the_rules_give():
    text = " ".join(case[0] for case in CASES) + " The noise which came is growing" + " on" * 50
    given = {cue for word in read(text, LEXICON) for cue in word.cues}
    assert {cue for table in (DEFAULT_LOG_ODDS, *SHIFTS.values()) for cue in table} <= given


def test_hyphens_and_accents_stay_inside_a_word():
    text = "X\u2011ray--de\u0301bridement's"
    found = [text[start:end] for start, end in tokens_in(text)]
    assert found == ["X\u2011ray", "-", "-", "de\u0301bridement", "'", "s"]


@pytest.mark.parametrize(
    ("text", "clinical", "story"),
    [
        ("She told her doctor that she had no fever.", 1, 0),
        ("She told her brother that she had no horse.", 0, 1),
        ("She denies smoking and has not fallen.", 1, 0),
        ("Pt c/o SOB.", 1, 0),
        ("The bank said that its profits rose.", 0, 0),
        ("", 0, 0),
    ],
)
def test_genre(text, clinical, story):
    assert genres_of([text], LEXICON) == {"clinical": clinical, "story": story}


def test_own_file_adds_and_removes_words_and_survives_saving(tmp_path):
    mine = extended(tmp_path, "findings: [Wobble]\nremove: [pain]")
    for lexicon in (mine, EventLexicon(mine.to_data())):
        assert "term" in cues("Has wobbles.", "wobbles", lexicon)
        assert "term" not in cues("Has pain.", "pain", lexicon)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("finding: [x]", 'line 1: .*Did you mean "findings"'),
        ("findings: pain", "must be a list"),
        ("findings:\n- pain\n- chest pain", "line 3: an entry must be one word"),
        ("findings: [[pain]]", "must be one word"),
        ("remove: [wobble]", "no earlier rule set"),
        ("version: 2", "Upgrade"),
    ],
)
def test_faulty_file_is_refused(tmp_path, content, message):
    with pytest.raises(SfdaError, match=message):
        extended(tmp_path, content)
