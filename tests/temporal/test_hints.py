"""Times that no entity marks: those that are built in, and those of packs and of users."""

import json
import pickle

import pytest
import spacy

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.lexicon import TimeLexicon
from sfda_spacy.temporal.values.vocabulary import _HINTS, Hints

DEFAULT = TimeLexicon.load()
BUILT_IN = [
    ("Onset at age fifty.", "P50Y"),
    ("Asthma since she was 12.", "P12Y"),
    ("Her father died at 65.", "P65Y"),
    ("Her father died at sixty-five.", "P65Y"),
    ("Her mother had a stroke in her 40s.", "P40Y"),
    ("Seen at ten fifteen by the team.", "2021-06-16T10:15"),
    ("Dose given 5 thirty pm.", "2021-06-16T17:30"),
    ("Slept well 7a-7p.", "2021-06-16T07:00/2021-06-16T19:00"),
    ("Biopsy: 12-mar.", "2021-03-12"),
    ("Admissions rose in 2019Q4.", "2019-Q4"),
    ("Admissions rose in Q4-2019.", "2019-Q4"),
    ("She walks everyday.", "P1D"),
]
IN_PACKS = [
    ("chat", "Send it by EOM.", "2021-06"),
    ("chat", "Come noonish.", "2021-06-16T12:00"),
    ("finance", "Sales rose in 1Q20.", "2020-Q1"),
    ("finance", "Sales rose in the latest quarter.", "2021-Q1"),
    ("holidays", "Sales rose on Black Friday 2020.", "2020-11-27"),
    ("holidays", "She fell on Saint Patrick 2020.", "2020-03-17"),
]


def values(text, lexicon=DEFAULT):
    cues = Cues(text, lexicon.find(text).entities, "2021-06-16", hints=lexicon.hints)
    return [cue["value"] for cue in cues.to_dicts()]


@pytest.mark.parametrize(("hint", "case"), list(zip(_HINTS, BUILT_IN, strict=True)))
def test_each_built_in_hint_is_needed_for_a_note(hint, case, monkeypatch):
    text, value = case
    assert values(text) == [value]
    others = tuple(other for other in _HINTS if other != hint)
    monkeypatch.setattr("sfda_spacy.temporal.values.vocabulary._HINTS", others)
    monkeypatch.setattr(DEFAULT, "hints", Hints((), {}, {}))
    assert values(text) != [value]


@pytest.mark.parametrize(("pack", "text", "value"), IN_PACKS)
def test_a_pack_gives_the_values_of_its_field(pack, text, value):
    assert values(text, TimeLexicon.load(["sfda.time.v1", f"sfda.time.{pack}.v1"])) == [value]
    assert value not in values(text)


@pytest.mark.parametrize("text", ["PERRL, EOM intact.", "Deletion of 5q31."])
def test_clinical_shorthand_is_no_date(text):
    assert values(text) == []


def pipeline(*rules):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon", config={"rules": ["sfda.time.v1", *rules]})
    nlp.add_pipe("sfda_time_cues")
    return nlp


def test_a_pipeline_keeps_a_users_holidays_and_hints(tmp_path):
    rules = tmp_path / "mine.yml"
    rules.write_text("holidays: {10-03: [unity day]}\nhints: ['eoy']")
    pipeline(str(rules)).to_disk(tmp_path / "saved")
    rules.unlink()
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path / "saved")))
    cues = nlp("Seen on Unity Day 2020. Due by EOY.")._.sfda_time_cues
    assert [cue["text"] for cue in cues] == ["on Unity Day 2020", "by EOY"]
    assert cues[0]["value"] == "2020-10-03"


def test_a_pipeline_saved_before_there_were_hints_keeps_its_answers(tmp_path):
    text = "Sales rose in 1Q20."
    pipeline().to_disk(tmp_path)
    assert spacy.load(tmp_path)(text)._.sfda_time_cues == []
    path = tmp_path / "sfda_time_lexicon/state.json"
    state = json.loads(path.read_text())
    for key in ("hints", "holidays", "holidays_before_year"):
        del state["rules"][key]
    path.write_text(json.dumps(state))
    assert spacy.load(tmp_path)(text)._.sfda_time_cues[0]["value"] == "2020-Q1"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("hints: ['(a']", "not a valid regular expression"),
        ("hints: ['(a)']", "cannot capture"),
        ("holidays: {13-01: [x]}", '"13-01" names no day'),
        ("holidays: {XX/Easter/0: [x]}", "names no day"),
        ("holidays: {US/No Such Day/0: [x]}", "names no day"),
    ],
)
def test_a_bad_hint_or_holiday_is_refused_with_its_place(tmp_path, rules, cause):
    (tmp_path / "mine.yml").write_text(rules)
    with pytest.raises(SfdaError, match=f"mine.yml.*{cause}"):
        TimeLexicon.load([str(tmp_path / "mine.yml")])


def test_lettered_seasons_need_the_agriculture_pack():
    def found(lexicon):
        return [(one.start, one.end) for one in lexicon.find("Maize in season B.").entities]

    assert found(DEFAULT) == [(9, 15)]
    assert found(TimeLexicon.load(["sfda.time.v1", "sfda.time.agriculture.v1"])) == [(9, 17)]
