import re
from html import unescape

from typer.testing import CliRunner

from sfda_spacy.cli import app
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import write_records


def page_of(tmp_path, record):
    write_records([record], tmp_path / "out.html", "html")
    return (tmp_path / "out.html").read_text(encoding="utf-8")


def marks(page):
    return re.findall(r"<mark[^>]*>(.*?)<small>(.*?)</small>", page)


def texts(page):
    blocks = re.findall(r'<div class="entities"[^>]*>(.*?)</div>', page)
    return [unescape(re.sub(r"<small>.*?</small>|<[^>]*>", "", block)) for block in blocks]


def test_spans_inside_a_token_are_exact(tmp_path):
    times = (Annotation(5, 9, "Year"), Annotation(9, 11, "Month-Of-Year"))
    page = page_of(tmp_path, Record("Seen 19980306.", times=times))
    assert marks(page) == [("1998", "Year"), ("03", "Month-Of-Year")]
    assert texts(page) == ["Seen 19980306."]


def test_overlapping_mentions_are_all_shown(tmp_path):
    spans = (Annotation(9, 13, negated=False), Annotation(3, 13, negated=True, cue="No"))
    page = page_of(tmp_path, Record("No chest pain.", spans=spans))
    assert marks(page) == [("chest pain", "negated: No"), ("pain", "affirmed")]
    assert texts(page) == ["No chest pain."] * 2


def test_markup_in_text_id_label_and_cue_stays_text(tmp_path):
    markup = "<script>{bg}</script>"
    spans = (Annotation(0, 3, markup), Annotation(3, 8, negated=True, cue=markup))
    page = page_of(tmp_path, Record(markup, id=markup, spans=spans))
    assert "<script" not in page and texts(page) == [markup]


def test_annotate_takes_the_format_from_the_ending(tmp_path, time_pipeline):
    (tmp_path / "note.txt").write_text("The rash began in March 2011 and is mild.")
    arguments = [time_pipeline, tmp_path / "note.txt", "--output", tmp_path / "out.html"]
    assert CliRunner().invoke(app, ["annotate", *map(str, arguments)]).exit_code == 0
    assert ("2011", "Year") in marks((tmp_path / "out.html").read_text(encoding="utf-8"))
