import pytest

from sfda_spacy.temporal.lexicon import Term, TimeLexicon, propose_terms, terms_file


def reports(sentence, count=3):
    return [f"Report {number}. {sentence}" for number in range(count)]


def test_a_season_name_is_learnt_and_then_found_alone(lexicon, tagged):
    terms = propose_terms(reports("Yields in the Kharif season were low."), lexicon)
    assert terms == [Term("kharif", "Season-Of-Year", 3)]
    text = "in late Kharif"
    assert tagged(text, lexicon.with_terms(terms)) == "late=Modifier | Kharif=Season-Of-Year"
    assert tagged(text) == ""


def test_a_lower_case_name_needs_varied_contexts(lexicon):
    assert propose_terms(reports("The rabi season ended."), lexicon) == []
    assert propose_terms(reports("The rabi season ended as rabi rains failed."), lexicon)


def test_a_term_needs_several_distinct_documents(lexicon):
    sentence = "The Kharif season ended."
    assert propose_terms(reports(sentence * 5, count=2), lexicon) == []
    assert propose_terms([sentence, sentence + " ", sentence.upper()], lexicon) == []
    assert propose_terms(reports(sentence, count=2), lexicon, min_documents=2)


@pytest.mark.parametrize(
    "sentence",
    [
        "Heavy rains fell in the marketing season and the 2017 season.",
        "We met Dr. Okafor, who likes the Okafor season.",
        "It was the Jane Okafor season.",
        "It was the Okafor season, Okafor said.",
        "Bed 4471902 season and the K9 season.",
        "The Kenya rains came. Trade in Kenya and aid to Kenya grew.",
    ],
)
def test_ordinary_words_names_places_and_numbers_are_not_proposed(lexicon, sentence):
    assert propose_terms(reports(sentence), lexicon) == []


def test_known_terms_are_not_proposed_again(lexicon):
    texts = reports("The Kharif season ended.")
    assert propose_terms(texts, lexicon.with_terms(propose_terms(texts, lexicon))) == []


@pytest.mark.parametrize("words", [[], ["kharif", "null", "été"]])
def test_the_terms_file_is_a_rule_source(lexicon, tmp_path, words):
    terms = [Term(word, "Season-Of-Year", 4) for word in words]
    path = tmp_path / "terms.yml"
    path.write_text(terms_file(terms), encoding="utf-8")
    loaded = TimeLexicon.load(["sfda.time.v1", str(path)])
    assert loaded.to_data() == lexicon.with_terms(terms).to_data()
