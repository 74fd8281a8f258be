import re
import shutil
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.evaluation.stress.suite import StressResult
from sfda_spacy.reporting import plots
from sfda_spacy.reporting.evidence import Decision, Evidence, RoundPoint
from sfda_spacy.reporting.findings import judge
from sfda_spacy.reporting.page import pieces, render

MARKUP = "<script>document.title='ran'</script><img src=x> {{ 1 + 1 }} &amp;"
CHECK = {"round": 1, "rate": 0.9, "expected_rate": [0.1, 0.2], "kept": False}
CHECK |= {"probes_before": 0.9, "probes_after": 0.5}


def evidence(task, text, marks, count=60):
    """Every place that shows a text shows this one."""
    new = Example(text, tuple(marks))
    old = Example(text, (marks[0]._replace(label="affirmed"),) if task == "negation" else ())
    answers = {"source": old, "model": old, "rules": new, "pipeline": new, "reference": new}
    given = {"source": [old] * 2, "model": [old] * 2, "pipeline": [old] * 2}
    return Evidence(
        task,
        [Decision(answers, (0, 2))] * count,
        [StressResult("my.Test.v1", text, "noise", [new] * 2, given)] * count,
        rounds=[RoundPoint(number, 0.2, 0.9, number != 1) for number in range(count)],
        rules_rate=0.25,
        terms=[(text, text, 3)] * count,
        guard=[CHECK | {"fault": text}] * count,
        warnings=[text] * count,
        facts={"Recipe": text},
    )


def page_of(found):
    return render(found, judge(found))


def test_a_change_is_shown_in_its_sentence_with_mention_and_cue():
    page = page_of(evidence("negation", "No fever today.", [Mark(3, 8, "negated")]))
    assert '<u>No</u> <mark class="negated">fever</mark> today.' in page
    assert "affirmed → <b>negated</b>" in page
    assert "estimate without labels" in page and "holds patient text" in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_text_as_text_and_has_nothing_to_fetch(tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath)
    from scripts.report_picture import chromium

    path = tmp_path / "report.html"
    path.write_text(page_of(evidence("time", MARKUP, [Mark(0, 8, "<i>")], 8)), encoding="utf-8")
    shown = chromium(path, "--dump-dom")
    tags = re.findall(r"<(\w+)([^>]*)>", shown)
    assert {"svg", "path", "mark", "details"} < {name for name, _ in tags}
    assert not {"script", "img", "i", "link"} & {name for name, _ in tags}
    assert not any(re.search(r'src=|href="(?!#)|url\((?!#)', attributes) for _, attributes in tags)
    assert "<title>Adaptation report: time</title>" in shown
    assert MARKUP in unescape(re.sub(r"<[^>]*>", "", shown))


def test_the_page_stays_under_five_megabytes_whatever_it_is_given():
    marks = [Mark(at, at + 1, "Calendar-Interval" * 9) for at in range(600)]
    huge = evidence("time", '"' * 100_000, marks, 210)
    assert len(page_of(huge).encode()) < 5_000_000


@given(st.text(min_size=1, max_size=100), st.data())
def test_pieces_spell_the_text_even_where_cue_and_mention_overlap(text, data):
    places = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    mark, cue = Mark(*data.draw(places), "negated"), tuple(data.draw(places))
    found = pieces(Example(text, (mark,)), [mark], cue)
    assert "".join(piece.text for piece in found) == text
    assert "".join(piece.text for piece in found if piece.label) == text[mark.start : mark.end]
    assert "".join(piece.text for piece in found if piece.cue) == text[slice(*cue)]


def test_a_round_whose_weights_overflowed_gets_no_dot():
    def dots(*rates):
        rounds = [RoundPoint(number, rate, 0) for number, rate in enumerate(rates)]
        return len(re.findall(f"<use [^>]*fill: {plots.ACCENT}", plots.line_plot(rounds, "rate")))

    assert (dots(0.1), dots(0.1, 0.2, 0.3), dots(0.1, float("nan"), 0.3)) == (1, 3, 2)


def test_a_long_sentence_is_cut_between_words():
    side = "thrombocytopenia " * 20
    mark = Mark(len(side), len(side) + 4, "negated")
    found = pieces(Example(f"{side}rash {side}", (mark,)), [mark])
    assert set("".join(piece.text for piece in found).split()) == {"…", "rash", "thrombocytopenia"}
