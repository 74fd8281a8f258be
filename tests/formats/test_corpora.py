import pytest

from sfda_spacy.formats import ReadOptions, read_records, write_records


def marked(records, tmp_path):
    write_records(records, tmp_path / "out.tsv", "tsv")
    return (tmp_path / "out.tsv").read_text().splitlines()


def test_negex_capitals_are_undone(read, tmp_path):
    content = "Report\tConcept\tSentence\tNegation\n1\tleg  rash\tNo LEG  RASH.\tNegated\n"
    records = read("a.txt", content + "2\titch\tAll well.\tAffirmed\n", format="negex")
    assert marked(records, tmp_path) == ["1\tNo <e> leg rash </e> ."]


def test_e3c_offsets_count_utf16_units(read, tmp_path):
    content = """<XMI><Sentence begin="0" end="11"/><EVENT begin="6" end="10" polarity="NEG"/>
    <EVENT begin="6" end="14"/><Sofa sofaString="\U0001f600 No rash. Well."/></XMI>"""
    records = read("a.xml", content, format="e3c")
    assert marked(records, tmp_path) == ["1\t\U0001f600 No <e> rash </e> ."]


def test_bionlp_drops_triggers_whose_events_disagree(read, save, tmp_path):
    triggers = "T1\tA 2 7\tbinds\nT2\tB 2 7\tbinds\nT3\tA 22 26\tgrow\n"
    save("a.a2", triggers + "E1\tA:T1\nE2\tB:T2\nE3\tA:T3\nM1\tNegation E2\nM2\tNegation E3\n")
    records = read("a.txt", "X binds Y. Z does not grow.", format="bionlp")
    assert marked(records, tmp_path) == ["1\tZ does not <e> grow </e> ."]


@pytest.mark.parametrize(
    ("format", "folder", "name"),
    [
        ("negex", "negex", "hospital-notes"),
        ("e3c", "e3c", "case-reports"),
        ("bionlp", "bionlp-cg-devel", "abstracts"),
    ],
)
def test_published_corpus_gives_the_prepared_one(corpora, tmp_path, format, folder, name):
    records = read_records(corpora / "upstream" / folder, ReadOptions(format=format), labels=True)
    labels, lines = (
        (corpora / "negation" / f"{name}.{ending}").read_text().splitlines()
        for ending in ("labels", "tsv")
    )
    assert marked(records, tmp_path) == list(map("\t".join, zip(labels, lines, strict=True)))


def test_timeml_text_is_the_text_of_the_time_corpus(corpora):
    texts = {record.text for record in read_records(corpora / "timeml")}
    news = list(read_records(corpora / "time" / "news", labels=True))
    assert sum(len(record.times) for record in news) == 2231
    assert [record.id for record in news if record.text not in texts] == []
