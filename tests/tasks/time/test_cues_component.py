import datetime
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from sfda_spacy.core.errors import SfdaError


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PROBLEM", "pattern": "rash"}])
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_time_cues", config={"day_first": True})
    return nlp


def test_cues_count_from_the_date_and_name_their_events_and_mentions(nlp):
    doc = nlp.make_doc("She fell yesterday. A rash since 3/2/2019.")
    doc._.sfda_date = datetime.date(2019, 3, 13)
    doc.spans["sfda_events"] = [doc[1:2]]
    found = [(cue["start"], cue["events"], cue["mentions"]) for cue in nlp(doc)._.sfda_time_cues]
    assert found == [("2019-03-12", [0], []), ("2019-02-03", [], [[22, 26]])]


def test_cues_and_their_setting_survive_saving(nlp, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    stored = DocBin(
        docs=spacy.load(tmp_path / "saved").pipe(["On 3/2/2019."]), store_user_data=True
    )
    (doc,) = DocBin().from_bytes(stored.to_bytes()).get_docs(nlp.vocab)
    assert doc._.sfda_time_cues[0]["value"] == "2019-02-03"


def test_an_unpickled_component_registers_its_extensions(nlp):
    saved = pickle.dumps(nlp.get_pipe("sfda_time_cues"))
    Doc.remove_extension("sfda_time_cues")
    pickle.loads(saved)
    assert Doc.has_extension("sfda_time_cues")


def test_it_says_what_must_come_before_it(nlp):
    with pytest.raises(SfdaError, match="Add sfda_time or sfda_time_lexicon before"):
        nlp("Seen today.", disable=["sfda_time_lexicon"])
