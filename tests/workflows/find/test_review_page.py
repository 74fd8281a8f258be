import csv
import json
import re
import shutil
from html import escape

import pytest

from sfda_spacy import evaluate, find
from sfda_spacy.workflows.find import page as writing

TERMS = {"fever": "Fever", "gout": "Gout"}
SENTENCES = [
    "Has {}.",
    "Denies {}.",
    "FAMILY HISTORY:\nMany.\n{} too.",
    "Possible {}.",
    "Has {} 😀.",
]
MARKUP = (
    '=1+1 😀 </script><img src=x onerror="alert(1)"><!-- <script>alert(2)</script> denies fever'
)


def notes_of(count):
    return [
        {"note_id": f"{n:04}", "mrn": f"P{n // 4}", "date": "2021-03-04"}
        | {"text": f"Seen on ward {n}. " + SENTENCES[n % 5].format(list(TERMS)[n % 2])}
        for n in range(count)
    ]


def written(path, notes, terms=TERMS, **options):
    count = find(notes, terms, path / "review.html", force=True, **options)
    html = (path / "review.html").read_text(encoding="utf-8")
    return count, html, json.loads(re.search(r'id="contents">(.*?)</script>', html, re.S)[1])


def test_counts_agree_with_the_tables(tmp_path):
    notes = notes_of(40)
    for per in ("mention", "note", "patient"):
        count, html, _ = written(tmp_path, notes, per=per)
        rows = find(notes, TERMS, per=per)
        absent = sum((row["concept"], row["status"]) == ("Gout", "absent") for row in rows)
        cell = re.search(r'data-concept="Gout" data-status="absent">(.*?)</button>', html, re.S)[1]
        assert count == len(rows) and f">{absent} {per}" in cell


def test_queues_share_no_row_and_come_out_the_same_again(tmp_path):
    _, html, contents = written(tmp_path, notes_of(120))
    audited = {row for draw in contents["audit"] for row in draw["rows"]}
    assert len(audited) >= 40 and contents["correct"] and audited.isdisjoint(contents["correct"])
    assert written(tmp_path, notes_of(120))[1] == html


def test_a_large_input_is_counted_whole_and_shown_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "MOST_ROWS", 10)
    monkeypatch.setattr("sfda_spacy.evaluation.review.sampling.SIZE", 10)
    count, _, contents = written(tmp_path, [*notes_of(200), {"text": "Return if gout."}])
    assert count == 201 and len(contents["rows"]) < 70
    assert ("Gout", "hypothetical") in {(row["concept"], row["status"]) for row in contents["rows"]}


def test_a_long_note_is_cut_around_its_mention(tmp_path):
    _, _, contents = written(tmp_path, ["Slept well. " * 5000 + "No gout. " + "Ate well. " * 5000])
    [row], [text] = contents["rows"], contents["texts"]
    assert len(text) <= 6000 and row["cut"] and text[row["at"][0] : row["at"][3]] == "No gout."


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    quiet = "gpu", "quic", "background-networking", "component-update", "sync"
    with playwright.sync_playwright() as driver:
        arguments = ["--no-first-run", *(f"--disable-{name}" for name in quiet)]
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


@pytest.fixture
def tab(browser):
    """Fails the test if the page throws, opens a dialog or asks for anything but itself."""
    with browser.new_context() as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        tab.on("request", lambda one: one.url.endswith("review.html") or faults.append(one.url))
        yield tab
    assert not faults


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def save(tab, path):
    with tab.expect_download() as download:
        press(tab, "s")
    download.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_keys_alone_correct_rows_that_survive_a_reload_and_are_saved(tab, tmp_path):
    notes = [f"Denies {word}. Has {word} again." for word in TERMS] + notes_of(20)
    written(tmp_path, notes)
    tab.goto((tmp_path / "review.html").as_uri())
    press(tab, "Tab", "Enter", "Enter", "5", "w", "3", "ArrowLeft", "x")
    tab.reload()
    assert tab.inner_text("#position").startswith("4 of")
    stored = tab.evaluate(
        "JSON.stringify([{...localStorage}, {...sessionStorage}, document.cookie])"
    )
    assert "wrong_concept" in stored and not re.search("(?i)fever|gout|ward|P[0-9]", stored)
    rows = save(tab, tmp_path / "saved.csv")
    changed = sorted(row["status"] for row in rows if row["status"] != row["found_status"])
    assert len(rows) == 3 and changed == ["hypothetical", "wrong_concept"]


def test_audit_hides_the_answers_and_its_file_gives_the_figures(tab, tmp_path):
    written(tmp_path, notes_of(150))
    tab.goto((tmp_path / "review.html").as_uri())
    tab.click("nav [data-view=audit]")
    press(tab, "Enter", "ArrowRight")
    assert tab.inner_text("#position").startswith("1 of")
    keys = {"Denies": "4", "Possible": "3", "too": "6", "Has": "1"}
    for _ in range(25):
        assert not tab.query_selector("#queue u, #queue mark:not(.mention)")
        said = tab.inner_text("#sentence")
        press(tab, next(key for word, key in keys.items() if word in said))
    save(tab, tmp_path / "saved.csv")
    result = evaluate("clinical", tmp_path / "saved.csv")
    assert result["review"] == {"random": True, "rows": 25} and "as_reviewed" not in result
    for figure in (result["accuracy"], *result["concepts"]["Gout"].values()):
        assert figure["value"] == 1 and 0 < figure["interval"][0] < 0.9


def test_counts_list_the_rows_of_the_audit_only_on_request(tab, tmp_path):
    _, _, contents = written(tmp_path, [f"Has fever on day {n}." for n in range(18)])
    audited = {row for draw in contents["audit"] for row in draw["rows"]}

    def listed():
        return {int(day) for day in re.findall(r"day (\d+)", tab.inner_text("#list"))}

    tab.goto((tmp_path / "review.html").as_uri())
    tab.click("[data-status=present]")
    assert audited and listed() == set(range(18)) - audited
    tab.click("#show-kept")
    assert listed() == set(range(18))


def test_audit_asks_about_a_patients_other_mentions_only_until_one_is_right(tab, tmp_path):
    notes = [{"mrn": n // 3, "text": f"Has fever on day {n}."} for n in range(90)]
    _, _, contents = written(tmp_path, notes)
    first, second, third = next(draw["rows"] for draw in contents["audit"] if draw["rows"][1:])
    tab.goto((tmp_path / "review.html").as_uri())
    tab.click("nav [data-view=audit]")
    asked = []
    while second not in asked[:-1]:
        asked.append(int(re.search(r"\d+", tab.inner_text("#sentence"))[0]))
        press(tab, "4" if asked[-1] == first else "1")
    assert first in asked and third not in asked
    save(tab, tmp_path / "saved.csv")
    ppv = evaluate("clinical", tmp_path / "saved.csv")["ppv"]
    assert ppv["patient"]["value"] == 1


def test_markup_in_notes_ids_and_concepts_stays_text(tab, tmp_path):
    notes = [{"note_id": "<b>1", "mrn": "<i>", "text": f"<p>{escape(MARKUP)}</p>"}]
    _, _, contents = written(tmp_path, notes, {"fever": '"><img src=x>'})
    tab.goto((tmp_path / "review.html").as_uri())
    tab.click("[data-status=absent]")
    press(tab, "n")
    assert tab.inner_text("#note") == contents["texts"][0] == MARKUP
    assert [tab.inner_text(f"#sentence {tag}") for tag in ("mark", "u")] == ["fever", "denies"]
    assert "<b>1" in tab.inner_text("#source") and not tab.query_selector("img, i")
    press(tab, "1")
    [row] = save(tab, tmp_path / "saved.csv")
    assert row["sentence"] == "'-- <script>alert(2)</script> denies fever"


def test_last_of_ten_thousand_mentions_can_be_reached(tab, tmp_path):
    notes = [{"mrn": n, "text": "No gout. " * 10} for n in range(1000)]
    written(tmp_path, notes)
    tab.goto((tmp_path / "review.html").as_uri())
    assert tab.inner_text("[data-status=absent]").split() == [
        "1,000",
        "patients",
        "10,000",
        "mentions",
    ]
    tab.click("[data-status=absent]")
    tab.click("#show-kept")
    tab.evaluate("goTo(9999)")
    assert tab.inner_text("#position") == "10,000 of 10,000"
    assert tab.evaluate("document.querySelectorAll('*').length") < 500
