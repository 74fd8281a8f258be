import csv
import stat
import zlib

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import sfda_spacy
from sfda_spacy import SfdaError
from sfda_spacy.cli import app
from sfda_spacy.workflows.terms import main
from sfda_spacy.workflows.terms.encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Encoder
from sfda_spacy.workflows.terms.words import Lexicon, words_of

# Like a real encoder, the fake one cannot tell opposites or neighbouring organs from synonyms.
ALIKE = [
    "fatigue tiredness cansancio",
    "hyperkalemia hypokalemia",
    "knee elbow",
    "acute chronic",
    "1 2",
    "sclerosis multiple relapse lesions ocrelizumab neurologist",
]
SAME_AS = {word: line.split()[0] for line in ALIKE for word in line.split()}
FILLER = [
    "The wound was cleaned and closed with sutures.",
    "She returns to the clinic for her yearly visit.",
    "He was sent home with crutches after the fall.",
    "The family was told about the results by telephone.",
    "Her appetite is good and she walks every day.",
] * 4


def fake_vectors(texts, offset=0.0):
    def vector(word):
        seed = zlib.crc32(SAME_AS.get(word, word).encode())
        return np.random.default_rng(seed).normal(size=256)

    rows = [np.mean([vector(word) for word in words_of(text) or ["."]], axis=0) for text in texts]
    return (np.array(rows) + offset).astype(np.float32)


@pytest.fixture
def loaded(monkeypatch):
    """The names of the encoders that were asked for."""
    names = []
    monkeypatch.setattr(
        main, "load_encoder", lambda name: names.append(name) or Encoder(fake_vectors)
    )
    return names


@pytest.fixture
def suggest(loaded):
    def run(notes, terms, **options):
        rows = sfda_spacy.suggest_terms([*notes, *FILLER], terms, **options)
        return {row["term"]: row for row in rows}

    return run


def kept(rows):
    return {term for term, row in rows.items() if row["keep"] == "yes" and row["score"]}


def found(notes, rows):
    return [row["mention"] for row in sfda_spacy.find(notes, list(rows.values()))]


def test_synonym_is_kept_with_its_count_and_an_example(suggest):
    notes = ["She reports tiredness at work.", "No tiredness today.", "Fatigue is worse."]
    rows = suggest(notes, ["fatigue"])
    assert kept(rows) == {"tiredness"}
    assert (rows["tiredness"]["concept"], rows["tiredness"]["notes"]) == ("fatigue", 2)
    assert "[tiredness]" in rows["tiredness"]["example"]
    assert "fatigue" in rows["tiredness"]["reason"]
    assert found(notes, rows) == ["tiredness", "tiredness", "Fatigue"]


def test_what_the_matcher_finds_is_not_proposed(suggest):
    rows = suggest(["Cancer of the lung.", "Two lung cancers."], ["lung cancer"])
    assert list(rows) == ["lung cancer"]
    assert rows["lung cancer"]["notes"] == 2


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("hyperkalemia", "hypokalemia"),
        ("knee swelling", "elbow swelling"),
        ("acute pancreatitis", "chronic pancreatitis"),
        ("type 2 diabetes", "type 1 diabetes"),
        ("hypertension", "pulmonary hypertension"),
    ],
)
def test_opposite_sibling_or_other_site_is_not_proposed(suggest, term, written):
    assert written not in suggest([f"She has {written}."] * 3, [term])


@pytest.mark.parametrize(
    ("term", "note", "written"),
    [
        ("type 2 diabetes", "She has type diabetes.", "type diabetes"),
        ("multiple sclerosis", "There is nuclear sclerosis.", "sclerosis"),
    ],
)
def test_broader_term_is_left_for_review(suggest, term, note, written):
    row = suggest([note], [term])[written]
    assert row["keep"] == "no"
    assert "broader" in row["reason"]


def test_word_roots_lead_to_the_plain_wording():
    lexicon = Lexicon(["en"])
    assert lexicon.plain(("nephrolithiasis",)) == lexicon.plain(("renal", "calculi"))
    assert lexicon.plain(("hepatomegaly",)) == "liver large"
    assert lexicon.plain(("pneumonia",)) == "pneumonia"


def test_listed_abbreviations_get_the_concept_of_their_long_form(suggest):
    notes = ["Admitted with CHF.", "Mother had DM type II.", "Has T1DM."]
    rows = suggest(notes, ["heart failure", "type 2 diabetes"])
    assert found(notes, rows) == ["CHF", "DM type II"]


def test_abbreviation_defined_in_one_note_serves_the_others(suggest):
    notes = ["She has zebra stripe fever (ZSF).", "Her ZSF is better."]
    rows = suggest(notes, ["zebra stripe fever"])
    assert kept(rows) == {"ZSF"}
    assert "defines" in rows["ZSF"]["reason"]


def test_initials_alone_are_not_enough(suggest):
    assert not kept(suggest(["The ZSF form was signed by telephone."], ["zebra stripe fever"]))


def test_other_name_of_an_abbreviation_is_offered_for_review(suggest):
    row = suggest(["He had a heart attack."], ["myocardial infarction"])["heart attack"]
    assert (row["keep"], row["concept"]) == ("no", "myocardial infarction")


def test_short_term_learns_the_words_of_its_other_sense(suggest):
    true = ["Her MSX relapse showed new lesions.", "The neurologist treats MSX with ocrelizumab."]
    other = ["She returns the MSX voucher to the clinic.", "He was sent an MSX voucher by post."]
    long = ["Multiple sclerosis relapse with lesions, seen by the neurologist."] * 3
    terms = {"MSX": "ms", "multiple sclerosis": "ms"}
    rows = suggest([*true, *other, *long], terms)
    assert "another sense" in rows["MSX"]["reason"]
    assert len(sfda_spacy.find([*true, *other], terms)) == 4
    assert (found(true, rows).count("MSX"), found(other, rows)) == (2, [])


def test_concept_that_spells_out_its_term_is_added_but_a_category_is_not(suggest):
    notes = ["Multiple sclerosis is the main problem."]
    rows = suggest(notes, {"MS": "multiple sclerosis", "gout": "PROBLEM"})
    assert kept(rows) == {"multiple sclerosis"}


def test_term_that_no_note_uses_is_named(suggest, capsys):
    assert "no note uses" in suggest(["Fatigue."], ["fatigue", "gout"])["gout"]["reason"]
    assert "no note uses: 1" in capsys.readouterr().err


def test_refused_and_excluded_terms_are_not_proposed(loaded):
    for row in ({"term": "tiredness", "concept": "f", "keep": "no"}, {"term": "!tiredness"}):
        terms = [{"term": "fatigue", "concept": "f"}, row]
        assert len(sfda_spacy.suggest_terms(["She has tiredness.", *FILLER], terms)) == 2


def test_variant_of_an_exact_term_is_left_for_review(suggest):
    rows = suggest(["She has cancer of the lung."], [{"term": "lung cancer", "exact": "yes"}])
    assert any("marked exact" in row["reason"] for row in rows.values())
    assert not kept(rows)


def test_second_run_adds_nothing(loaded):
    notes = ["She has tiredness and CHF.", "He had a heart attack.", *FILLER]
    first = sfda_spacy.suggest_terms(notes, ["fatigue", "heart failure", "myocardial infarction"])
    second = sfda_spacy.suggest_terms(notes, first)
    assert list(second[0]) == list(first[0])
    assert [(row["term"], row["keep"]) for row in second] == [
        (row["term"], row["keep"]) for row in first
    ]


def test_encoder_that_finds_everything_alike_adds_nothing(monkeypatch):
    encoder = Encoder(lambda texts: fake_vectors(texts, offset=4.0))
    monkeypatch.setattr(main, "load_encoder", lambda _: encoder)
    rows = sfda_spacy.suggest_terms(["She has tiredness.", *FILLER], ["fatigue"])
    assert [row["term"] for row in rows if row["keep"] == "yes"] == ["fatigue", "tiredness"]


def test_encoder_follows_the_language(loaded):
    spanish = ["La paciente refiere cansancio desde hace dos semanas y no tiene fiebre."] * 3
    rows = sfda_spacy.suggest_terms(spanish, ["fatigue"])
    sfda_spacy.suggest_terms(FILLER, ["fatigue"])
    assert loaded == [MULTILINGUAL_ENCODER, ENGLISH_ENCODER]
    assert [row["term"] for row in rows if row["keep"] == "yes"] == ["fatigue", "cansancio"]


def test_table_of_notes_gives_a_table(loaded):
    rows = sfda_spacy.suggest_terms(
        pd.DataFrame({"text": ["Has CHF.", *FILLER]}), ["heart failure"]
    )
    assert len(sfda_spacy.find(["Has CHF."], rows)) == 1


def test_large_input_is_sampled(loaded, monkeypatch, capsys):
    monkeypatch.setattr(main, "MOST_CHARACTERS", 1000)
    [row] = sfda_spacy.suggest_terms(["Fatigue."] * 500, ["fatigue"])
    assert 0 < row["notes"] < 50
    assert "of the 500 notes" in capsys.readouterr().err


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "notes.csv").open("w", newline="") as file:
        notes = ["=1+1 and tiredness, says Quenby.", "Has CHF.", *FILLER]
        csv.writer(file).writerows([["text"], *([note] for note in notes)])
    (tmp_path / "terms.csv").write_text(
        "Term;Concept;concept_id;notes;owner\n"
        "fatigue;Tired;0123;ask the ward;=me\n"
        "heart failure;HF;316139;;cardiology\n"
    )
    return tmp_path


def run(*words):
    return CliRunner().invoke(app, ["terms", "notes.csv", "--terms", "terms.csv", *map(str, words)])


def test_file_keeps_the_users_columns_and_is_private_and_safe(files, loaded):
    result = run("--output", "more.csv")
    assert result.exit_code == 0
    assert "Quenby" not in result.output
    assert stat.S_IMODE((files / "more.csv").stat().st_mode) == 0o600
    with (files / "more.csv").open(encoding="utf-8-sig") as file:
        rows = {row["Term"]: row for row in csv.DictReader(file)}
    own = rows["fatigue"]
    assert (own["input_notes"], own["owner"], own["concept_id"]) == ("ask the ward", "'=me", "0123")
    assert (rows["CHF"]["Concept"], rows["CHF"]["concept_id"]) == ("HF", "316139")
    assert rows["tiredness"]["example"].startswith("'=1+1")


@pytest.mark.parametrize("name", ["more.csv", "more.tsv", "more.xlsx"])
def test_file_serves_unread_as_terms(files, loaded, name):
    run("--output", name)
    assert [row["concept"] for row in sfda_spacy.find("notes.csv", name)] == ["Tired", "HF"]


def test_output_is_checked_before_a_model_is_loaded(files, loaded):
    before = (files / "terms.csv").read_text()
    assert ".csv, .tsv or .xlsx" in run("--output", "more.jsonl").output
    assert run("--output", "terms.csv", "--force").exit_code == 1
    assert (loaded, (files / "terms.csv").read_text()) == ([], before)


def test_whole_vocabulary_is_refused_at_once(loaded):
    with pytest.raises(SfdaError, match="at most 5,000"):
        sfda_spacy.suggest_terms(FILLER, [f"term {number}" for number in range(5001)])


@pytest.mark.parametrize("notes", [["..."], ["fatigue"], ["no"], ["\u4e0d"]])
def test_notes_with_nothing_to_add_give_the_list_back(loaded, notes):
    assert [row["term"] for row in sfda_spacy.suggest_terms(notes, ["fatigue"])] == ["fatigue"]


def test_model_may_be_a_folder(files, encoder):
    assert run("--output", "more.csv", "--model", encoder).exit_code == 0
    assert "CHF" in (files / "more.csv").read_text()
    assert "no such checkpoint" in run("--output", "x.csv", "--model", "./missing").output


def test_proposal_gets_the_id_and_vocabulary_of_its_concept(suggest):
    terms = [{"term": "fatigue", "concept_id": "1191", "vocabulary": "Local"}]
    row = suggest(["She reports tiredness.", "No tiredness today."], terms)["tiredness"]
    assert (row["concept_id"], row["vocabulary"]) == ("1191", "Local")


def test_listed_term_is_never_proposed(loaded):
    terms = [{"term": term, "concept": "HTN"} for term in ("hypertension", "high blood pressure")]
    rows = sfda_spacy.suggest_terms([*["She has pulmonary hypertension."] * 3, *FILLER], terms)
    assert [row["term"].lower() for row in rows].count("hypertension") == 1
