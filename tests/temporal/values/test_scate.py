import pytest

from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.scate import scate_properties

CASES = {
    "Seen on March 6, 1998 at 3:05 pm.": {
        "1998": {"Value": "1998", "Sub-Interval": ">March"},
        "March": {"Type": "March", "Sub-Interval": ">6"},
        "6": {"Value": "6", "Sub-Interval": ">3"},
        "3": {"Value": "3", "Sub-Interval": ">05", "AMPM-Of-Day": ">pm"},
        "05": {"Value": "5"},
    },
    "She fell about three weeks ago.": {
        "weeks": {"Type": "Weeks", "Number": ">three", "Modifier": ">about"},
        "three": {"Value": "3"},
        "ago": {"Period": ">weeks", "Interval-Type": "DocTime"},
    },
    "It began two days before last Friday.": {
        "before": {"Period": ">days", "Interval-Type": "Link", "Interval": ">last"},
        "last": {"Repeating-Interval": ">Friday", "Interval-Type": "DocTime"},
    },
    "She bled two days after surgery.": {"after": {"Period": ">days", "Interval-Type": "Unknown"}},
    "Ill since 2015.": {"since": {"Start-Interval": ">2015", "End-Interval-Type": "DocTime"}},
    "Well until 2015.": {"until": {"End-Interval": ">2015", "End-Interval-Type": "Link"}},
    "Away from May 2019 to June 2020.": {
        "to": {"Start-Interval": ">2019", "End-Interval": ">2020"},
        "2020": {"Sub-Interval": ">June"},
    },
    "In the second week of March.": {
        "second": {"Value": "2", "Repeating-Interval": ">week", "Interval": ">March"}
    },
    "In the 1990s.": {"1990s": {"Value": "199?"}},
}


@pytest.mark.parametrize("text", CASES)
def test_entities_get_their_values_and_links(find, text):
    entities = find(text)
    words = [text[entity.start : entity.end] for entity in entities]
    found = dict(zip(words, scate_properties(Cues(text, entities), entities), strict=True))
    for word, wanted in CASES[text].items():
        shown = {k: f">{words[v]}" if isinstance(v, int) else v for k, v in found[word].items()}
        assert {key: shown.get(key) for key in wanted} == wanted
