import pytest
import spacy

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.tasks.entities.gazetteer import Gazetteer, induce_names

DATA = {"names": {"ORG": ["Apple", "St. Ann's"], "DRUG": ["vitamin d"]}, "never": ["Lol"]}


def spans(text, found):
    return [(text[item.start : item.end], item.label) for item in found]


def test_capitals_in_a_name_must_match_and_lower_case_matches_any():
    text = "An apple from APPLE, Vitamin\nD at St. Ann\u2019s, Applewood"
    assert spans(text, Gazetteer([("test", DATA)]).find(text)) == [
        ("APPLE", "ORG"),
        ("Vitamin\nD", "DRUG"),
        ("St. Ann\u2019s", "ORG"),
    ]


def test_a_match_overrules_the_model_unless_it_is_part_of_a_longer_name():
    text = "Lol Apple met Fiona Apple"
    tagged = [Annotation(0, 3, "PER"), Annotation(4, 9, "LOC"), Annotation(14, 25, "PER")]
    joined = Gazetteer([("test", DATA)]).join(text, tagged)
    assert spans(text, joined) == [("Apple", "ORG"), ("Fiona Apple", "PER")]


def test_saved_gazetteer_sets_ents_without_its_file(tmp_path):
    (rules := tmp_path / "names.yml").write_text("names:\n  LOC: [Leeds]\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_gazetteer", config={"rules": [str(rules), "sfda.entities.handles.v1"]})
    nlp.to_disk(tmp_path / "model")
    rules.unlink()
    doc = spacy.load(tmp_path / "model")("@ann_1 is in Leeds @ 5, ann@x.org")
    assert [(ent.text, ent.label_) for ent in doc.ents] == [("@ann_1", "PER"), ("Leeds", "LOC")]


def test_a_term_list_gives_its_concepts_as_types(tmp_path):
    (terms := tmp_path / "terms.csv").write_text("Term;Concept\nAspirin;DRUG\nASA;DRUG\nrash;\n")
    text = "aspirin or ASA, asa, Rash"
    found = Gazetteer.load([str(terms)]).find(text)
    assert spans(text, found) == [("aspirin", "DRUG"), ("ASA", "DRUG"), ("Rash", "TERM")]


def test_a_bad_pattern_is_named_with_its_line(tmp_path):
    (rules := tmp_path / "names.yml").write_text("patterns:\n  ID:\n    - 'a'\n    - '('\n")
    with pytest.raises(SfdaError, match="4.*no regular expression"):
        Gazetteer.load([str(rules)])


def test_names_are_induced_only_where_their_places_agree():
    def found(text, label=None):
        entities = [Annotation(0, len(text), label, score=0.9)] if label else []
        return Record(text).with_layer("entities", entities)

    records = [found("Oslo", "LOC")] * 3 + [found("Oslo", "PER"), found("Mira", "PER")]
    records += [found("May", "PER")] * 2 + [found("May")] * 3
    assert induce_names(records, min_count=2, min_share=0.6) == {"Oslo": "LOC"}
