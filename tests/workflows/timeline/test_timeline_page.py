import re
import shutil
from html import unescape

import pytest

from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.lexicon import TimeLexicon
from sfda_spacy.workflows.timeline.page import write_page
from sfda_spacy.workflows.timeline.rows import timeline_of

MARKUP = "<script>document.title='ran'</script><img src=x> \"{{ 1 + 1 }}\" &amp;"
TEXT = f"She bled on 3/4/2019. She fell on 3/1/2019.\n\nNo fever {MARKUP} since."
ORDER = [(0, 1, "after", "dates"), (0, 2, "before", "model"), (1, 2, "before", "model")]


@pytest.fixture(scope="module")
def made():
    lexicon = TimeLexicon.load()

    def made(text=TEXT, order=ORDER, caveats=()):
        found = re.finditer("bled|fell|fever <script>", text)
        events = tuple(Annotation(*match.span(), negated="v" in match[0]) for match in found)
        cues = Cues(text, lexicon.find(text).entities).to_dicts(events)
        extra = {"sfda_time_cues": cues, "sfda_order_caveats": list(caveats)}
        relations = tuple(Relation(head, tail, label, 1, why) for head, tail, label, why in order)
        return timeline_of(
            Record(
                text,
                MARKUP,
                spans=None,
                times=None,
                extra=extra,
                events=events,
                relations=relations,
            ),
            True,
        )

    return made


def page_of(path, *timelines):
    write_page(timelines, path / "page.html")
    return (path / "page.html").read_text(encoding="utf-8")


def words(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser_each_event_leads_to_its_sentence(made, tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath)
    from scripts.report_picture import chromium

    page_of(tmp_path, made(), made())
    shown = chromium(tmp_path / "page.html", "--dump-dom")
    assert "<title>Timelines</title>" in shown and "holds patient text" in shown
    assert not {"script", "img", "link"} & set(re.findall(r"<(\w+)", re.sub('"[^"]*"', "", shown)))
    ids = re.findall(r' id="([^"]+)"', shown)
    assert len(ids) == len(set(ids)) and set(re.findall(r'href="#?([^"]+)"', shown)) <= set(ids)
    sentences = dict(re.findall(r'<span id="(n2-s\d)">(.*?)</span>', shown, re.DOTALL))
    assert words("".join(sentences.values())) == TEXT
    rows = re.findall(
        r'<li id="n2-e\d" class="(\w+)".*?href="#([^"]+)".*?class="([^"]+)"', shown, re.S
    )
    assert [(basis, words(sentences[link])[:8], look) for basis, link, look in rows] == [
        ("unordered", "She fell", "event"),
        ("dates", "She bled", "event"),
        ("model", "No fever", "event negated"),
    ]


def test_an_order_from_dates_reads_differently_from_a_guess(made, tmp_path):
    shown = re.findall(r'class="order">([^<]*)', page_of(tmp_path, made()))
    assert shown == ["after, by dates", "after, guessed"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"caveats": ["time_limit"]}, "reached its time limit"),
        ({"caveats": ["cue_conflict"]}, "some were overruled"),
        ({"text": "She fell on 3/1/2019 and on 3/9/2019.", "order": []}, "dates disagree"),
        ({"text": "She bled from 3/9/2019 to 3/1/2019.", "order": []}, "dates disagree"),
        ({"text": "She fell 3 days ago.", "order": []}, "3 days before writing"),
        ({"text": "She fell on 2/30/2019.", "order": []}, "no such date"),
    ],
)
def test_the_page_says_what_is_uncertain_and_only_then(made, tmp_path, settings, said):
    assert said in page_of(tmp_path, made(**settings))
    assert said not in page_of(tmp_path, made())


@pytest.mark.parametrize(
    ("told", "shown"),
    [
        ("on the morning of 3/1/2019", "2019-03-01 morning"),
        ("from 09:00 on 3/1/2019 to 13:00", "2019-03-01 09:00 to 13:00"),
        ("from 3/1/2019 to 3/9/2019", "2019-03-01 to 2019-03-09"),
        ("until 3/1/2019", "up to 2019-03-01"),
        ("on 3/1/2014. Five years later she bled", "about 2019"),
    ],
)
def test_a_time_is_shown_no_more_exactly_than_it_was_told(made, tmp_path, told, shown):
    page = page_of(tmp_path, made(text=f"She fell {told}.", order=[]))
    times = re.findall(r'class="when">(.*?)<span class="what"', page, re.DOTALL)
    assert words(times[-1]).strip() == shown


def test_an_order_that_runs_in_a_circle_loses_no_event(made):
    circle = [(0, 1, "before", "model"), (1, 2, "before", "model"), (0, 2, "after", "model")]
    assert [row.event for row in made(order=circle).rows] == [0, 1, 2]
