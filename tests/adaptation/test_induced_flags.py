"""Cues of every flag in made-up languages, and `find` with the file that holds them."""

import re
from dataclasses import dataclass
from random import Random

import pytest

from sfda_spacy import SfdaError, find
from sfda_spacy.adaptation.configs import build
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.teaching import marked_record
from sfda_spacy.context.flags import STATUSES
from sfda_spacy.core.records import Scores
from sfda_spacy.core.task import get_task

TASK = get_task("assertion")
NOUNS, FILLERS = ["жарм", "кашу", "болн", "отек"], ["она", "тако", "дене", "веле", "паки", "зело"]


@dataclass(eq=False)
class Knowing:
    """Gives a mention the status of the first of `cues` that its clause holds, on either side."""

    cues: dict
    labels = STATUSES

    def predict(self, instances):
        return [Scores.of(item.focus, [self.probs(item)]) for item in instances]

    def probs(self, item):
        start, end = item.focus[0]
        left, right = item.context[:start], item.context[end:]
        clause = re.split("[;。\n]", left)[-1] + " " + re.split("[;。\n]", right)[0]
        status = next((s for cue, s in self.cues.items() if re.search(cue, clause)), "present")
        return [0.995 if name == status else 0.001 for name in STATUSES]


def induced(clauses, cues, joint="; "):
    random = Random(0)

    def clause():
        pattern = random.choice([*clauses, *["{f} {m}"] * len(clauses)])
        return pattern.format(m=f"[{random.choice(NOUNS)}]", f=random.choice(FILLERS))

    records = [marked_record(clause() + joint + clause()) for _ in range(200)]
    instances = [item for n, record in enumerate(records) for item in TASK.instances(record, n)]
    run = Run(TASK, Knowing(cues), None, instances, [record.text for record in records])
    build({"@sfda_stages": "sfda.Induce.v1"})(run.source, run)
    return run.induced


def cues_of(rules):
    return {(cue.words, cue.label, cue.direction) for cue in rules.file.cues}


def test_every_flag_gets_its_cues_on_the_side_where_they_stand():
    cues = {"нема": "absent", "може": "possible", "аще": "hypothetical", "древле": "historical"}
    clauses = ["{f} нема {m}", "{f} {m} може", "{f} аще {m}", "{f} {m} древле", "{f} мати {m}"]
    assert cues_of(induced(clauses, cues | {"мати": "other_person"})) == {
        ("нема", "absent", "forward"),
        ("може", "possible", "backward"),
        ("аще", "hypothetical", "forward"),
        ("древле", "historical", "backward"),
        ("мати", "other_person", "forward"),
    }


def test_an_ending_is_a_cue_where_each_word_that_has_it_is_rare():
    verbs = [f"{a}{b}{c}мады" for a in "бвгдж" for b in "аоуие" for c in "лмнрс"]
    rules = induced([f"{{f}} {{m}} {verb}" for verb in verbs], {"мады": "absent"})
    assert cues_of(rules) == {("*мады", "absent", "backward")}


def test_a_cue_of_a_script_without_spaces_is_a_few_characters():
    clauses = ["{m}は甲乙た", "{m}を甲乙て", "{m}は甲丙た", "{m}を丁乙て"]
    assert cues_of(induced(clauses, {"甲乙": "absent"}, "。")) == {("甲乙", "absent", "backward")}


def test_initials_take_the_meaning_of_the_words_that_the_notes_spell_out():
    clauses = ["{f} сумне на {m}", "{f} С.н. {m}", "{f} Т.д. {m}"]
    found = cues_of(induced(clauses, {"сумне": "possible"}))
    assert found == {("сумне", "possible", "forward"), ("с.н.", "possible", "forward")}


def test_a_heading_carries_its_flag_to_the_lines_below_it():
    clauses = ["Рода:\\n- {m}, {m}", "Жалобы:\\n- {m}\\n- {m}"]
    rules = induced(clauses, {"Рода": "other_person"}, "\\n\\n")
    assert [(one.words, one.label) for one in rules.file.headings] == [("рода", "other_person")]


GERMAN = """\
language: de
line_break_cost: 3
cues:
- {words: kein*, label: absent}
- {words: V.a., label: uncertain}
- {words: in der Vorgeschichte, label: historical, direction: backward}
headings:
- {words: "Familienanamnese:", label: other_person}
stops:
- {word: aber, cost: 4, label: absent}
- {word: ., cost: 4}
"""


def rows_of(tmp_path, rules, note, terms):
    (tmp_path / "induced.yml").write_text(rules, encoding="utf-8")
    return find([note], terms, rules=[tmp_path / "induced.yml"])


@pytest.mark.parametrize(
    ("note", "statuses"),
    [
        ("Sie hat keinen Husten, aber Fieber.", ["absent", "present"]),
        ("Aufnahme heute bei V.a. Fieber. Sie hat auch Husten.", ["possible", "present"]),
        ("Der Patient hat keine Schmerzen\nFieber besteht weiter", ["present"]),
        (
            "Familienanamnese:\n- Fieber\n- Husten\n\nSie hat Husten.",
            [*["other_person"] * 2, "present"],
        ),
        ("Familienanamnese: Fieber\nSie hat seit gestern Husten.", ["other_person", "present"]),
        ("Sie kommt mit Fieber, father und no Husten sind hier nur Wörter.", ["present"] * 2),
    ],
)
def test_find_runs_induced_rules_in_the_place_of_the_english_ones(tmp_path, note, statuses):
    assert [r["status"] for r in rows_of(tmp_path, GERMAN, note, ["Fieber", "Husten"])] == statuses


def test_cues_of_two_flags_set_both_and_find_names_the_flags_without_any(tmp_path, capsys):
    [row] = rows_of(tmp_path, GERMAN, "Sie hatte kein Fieber in der Vorgeschichte.", ["Fieber"])
    assert (row["status"], row["cue"], row["historical"]) == ("absent", "kein", True)
    assert "never set: hypothetical." in " ".join(capsys.readouterr().err.split())


def test_find_reads_japanese_with_the_offsets_of_the_note(tmp_path):
    rules = "language: ja\ncues:\n- {words: なかっ, label: absent, direction: backward}\n"
    rules += "stops:\n- {word: 。, cost: 4}\n"
    note = "入院時に発熱を認めた。ＣＴで腹水は認めなかった。"
    rows = rows_of(tmp_path, rules, note, ["発熱", "腹水"])
    found = [(note[row["start"] : row["end"]], row["status"]) for row in rows]
    assert found == [("発熱", "present"), ("腹水", "absent")]


def test_english_induced_rules_add_to_the_written_ones(tmp_path):
    rules = "cues:\n- {words: zilch, label: negated}\n"
    rows = rows_of(tmp_path, rules, "Father has gout. Zilch fever.", ["gout", "fever"])
    assert [row["status"] for row in rows] == ["other_person", "absent"]


def test_a_file_without_a_cue_is_refused(tmp_path):
    with pytest.raises(SfdaError, match="holds no cue"):
        rows_of(tmp_path, "language: de\nmodel_weight: 1\n", "Sie hat kein Fieber.", ["Fieber"])
