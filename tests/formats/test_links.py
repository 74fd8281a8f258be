import pytest

from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Relation
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.workflows.convert import convert

DOCUMENT = """<TimeML><DCT><TIMEX3 tid="t0" value="2020-05-04T09:30">4 May</TIMEX3></DCT>
<TEXT>She <EVENT eid="e9">fell</EVENT>, <EVENT eid="e2">called</EVENT> and
<EVENT eid="e5">waited</EVENT>.</TEXT>
<MAKEINSTANCE eventID="e9" eiid="ei1"/><MAKEINSTANCE eventID="e2" eiid="ei2" polarity="NEG"/>
<MAKEINSTANCE eventID="e5" eiid="ei3"/>
<TLINK eventInstanceID="ei1" relatedToEventInstance="ei2" relType="IBEFORE"/>
<TLINK eventInstanceID="ei3" relatedToEventInstance="ei2" relType="DURING"/>
<TLINK eventInstanceID="ei1" relatedToEventInstance="ei3" relType="VAGUE"/>
<TLINK eventInstanceID="ei1" relatedToTime="t0" relType="BEFORE"/>
</TimeML>"""
LINKS = "a\te2\te9\ta\na\tt0\te9\ti\na\te9\te5\tv\na\te5\te2\tii\n"
LINKED = (Relation(1, 0, "after"), Relation(2, 1, "is_included"))


@pytest.fixture
def ordered(save, tmp_path):
    save("corpus/wire/a.tml", DOCUMENT)
    save("corpus/b.tml", DOCUMENT)

    def ordered(links=None, task="ordering", labels=True, on_error=None):
        options = ReadOptions(links=links and save("links.tsv", links))
        corpus = tmp_path / "corpus"
        return list(read_records(corpus, options, task=task, labels=labels, on_error=on_error))

    return ordered


def test_own_links_between_events_get_the_five_labels(ordered):
    record = ordered()[0]
    assert record.relations == (Relation(0, 1, "before"), Relation(2, 1, "is_included"))
    assert (record.date, record.spans, record.times) == ("2020-05-04", None, None)


def test_without_labels_events_are_given_and_all_pairs_asked(ordered):
    record = ordered(labels=False)[0]
    assert (len(record.events), record.relations) == (3, None)


def test_events_are_still_the_mentions_of_negation_in_the_same_text(ordered):
    mentions, events = ordered(task="negation")[0], ordered(task="events")[0]
    assert (mentions.text, mentions.spans, mentions.events) == (events.text, events.events, None)


@pytest.mark.parametrize(
    "links",
    [
        LINKS,
        "\ufeff" + LINKS.replace("\n", "\r\n"),
        LINKS.replace("\t", "  "),
        "Links, 2020\n\ndoc;event1;event2;label\n" + LINKS.replace("\t", ";"),
        LINKS.replace("\n", "\tFE, SS\n").replace("a\te", "wire/a.tml\te").replace("a\tt", "#"),
        LINKS + LINKS,
        LINKS.upper(),
    ],
)
def test_links_file_picks_documents_and_replaces_their_links(ordered, links):
    assert [(record.id, record.relations) for record in ordered(links)] == [("wire/a", LINKED)]


def test_without_labels_no_label_decides_which_pairs_are_asked(ordered):
    asked = (Relation(1, 0), Relation(0, 2), Relation(2, 1))
    for links in (LINKS, LINKS.replace("\tv", "\tnonsense")):
        assert ordered(links, labels=False)[0].relations == asked


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a\te2\te77\tb", "has no event e77"),
        ("gone\te2\te9\tb", "lacks this link's document"),
        ("a\te2\te9\tb", "another label"),
        ("a\te2\te2\ts", "to itself"),
        ("a\te2\te5\tx", "none of these"),
        ("a\te2\te5", "has no label"),
        ("a\te2", "not a link"),
    ],
)
def test_bad_link_names_its_line_and_costs_only_itself(ordered, row, cause):
    with pytest.raises(RecordError, match=f"links.tsv, line 5: .*{cause}"):
        ordered(LINKS + row)
    errors = []
    (record,) = ordered(LINKS + row, on_error=errors.append)
    assert (record.relations, len(errors)) == (LINKED, 1)


def test_name_that_fits_two_documents_is_refused(ordered, save):
    save("corpus/a.tml", DOCUMENT)
    with pytest.raises(RecordError, match="same name"):
        ordered(LINKS)


def test_links_are_refused_for_other_tasks_and_other_files(ordered):
    with pytest.raises(SfdaError, match="--links is for the ordering task"):
        ordered(LINKS, task="time")
    with pytest.raises(SfdaError, match="has no links"):
        ordered("Nothing of the kind.\n")


def test_links_file_is_never_overwritten(save):
    links = save("links.tsv", LINKS)
    with pytest.raises(SfdaError, match="overwrite the input"):
        convert(save("a.tml", DOCUMENT), links, reading=ReadOptions(links=links), force=True)


def test_real_links_lose_only_the_rows_with_a_missing_event(corpora):
    options = ReadOptions(links=corpora / "ordering/tddiscourse/TDDMan/TDDManTrain.tsv")
    errors = []
    records = list(read_records(corpora / "timeml", options, labels=True, on_error=errors.append))
    assert (len(records), len(errors)) == (21, 13)
