import re
from pathlib import Path

import pytest
import spacy

CASES = Path(__file__).parents[2] / "context/negation/cases.tsv"


@pytest.mark.parametrize(("threshold", "is_split"), [(0.5, False), (0.9, True), (0.05, False)])
def test_pipe_gives_the_answers_of_label(threshold, is_split):
    nlp = spacy.blank("en")
    config = {"threshold": threshold, "extension": "negex"}
    component = nlp.add_pipe("sfda_negation_cues", config=config)
    sentencizer = nlp.create_pipe("sentencizer")
    rows = CASES.read_text(encoding="utf-8").splitlines()
    texts = [re.sub("<e> | </e>", "", row.split("\t")[2]) for row in rows]

    def docs():
        for doc in map(nlp.make_doc, [*texts, " ".join(texts), ""]):
            doc.spans["sfda_mentions"] = [doc[at : at + 1] for at in range(len(doc))][::-1]
            yield sentencizer(doc) if is_split else doc

    piped = [doc.user_data for doc in component.pipe(docs())]
    labelled = list(docs())
    component.set_annotations(labelled, component.predict(labelled))
    assert piped == [doc.user_data for doc in labelled]
    assert {value for data in piped for key, value in data.items() if "negex" in key} == {0, 1}
