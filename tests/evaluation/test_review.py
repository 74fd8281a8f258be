from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.evaluation.learnt import LEARNT, Learnt, fingerprints
from sfda_spacy.evaluation.review.figures import Judged, Unit, agreement, figures, proportion
from sfda_spacy.evaluation.review.sampling import Draw, draw_audit

# One patient has 30 mentions of the common concept, and the others one each. A fifth is denied.
CONCEPTS = np.array([0] * 130 + [1] * 20)
PATIENTS = np.array([0] * 30 + list(range(1, 121)))
AFFIRMED = np.arange(150) % 5 > 0


def test_weights_add_up_to_the_mentions_and_patients_wherever_a_reviewer_stops():
    totals, audits = Counter(), 300
    for seed in range(audits):
        drawn = draw_audit("a", CONCEPTS, PATIENTS, AFFIRMED, seed)[:20]
        for draw, (first, *_) in drawn:
            kind = "busy" if first < 30 else "rare" if first >= 130 else "other"
            totals[draw.unit, kind] += draw.weight(drawn[-1][0].turn) / audits
    mentions = [totals["mention", kind] for kind in ("busy", "other", "rare")]
    patients = [totals["patient", kind] for kind in ("other", "rare")]
    assert mentions + patients == pytest.approx([30, 100, 20, 80, 16], rel=0.12)
    assert totals["patient", "busy"] == pytest.approx(1, abs=0.6)


def test_a_key_comes_back_as_its_draw_unless_it_was_edited():
    draw = Draw("0e12", 7, "patient", 0.25, 1.5e-05, 3, 90)
    assert Draw.from_key(draw.key, Place("file")) == draw
    with pytest.raises(RecordError, match="was edited"):
        Draw.from_key(draw.key.replace("0.25", "0,25"), Place("file"))


@pytest.mark.parametrize("right", [0, 7, 20])
def test_equal_weights_give_the_exact_binomial_interval(right):
    figure = proportion([(n < right, 3.0) for n in range(20)])
    assert figure["interval"] == pytest.approx(list(binomtest(right, 20).proportion_ci()))


def test_a_patient_counts_once_a_mention_is_affirmed_or_all_are_read():
    def patient(*answers):
        mentions = [Judged("present", {"a": answer} if answer else {}) for answer in answers]
        return Unit("patient", "Gout", mentions, 2)

    units = [patient("absent", "historical"), patient("wrong_concept", "possible")]
    units += [patient("absent", None), patient("absent", "unsure"), patient("absent")]
    figure = figures(units)["concepts"]["Gout"]["patient"]
    assert (figure["right"], figure["read"]) == (1, 2)


def test_kappa_of_a_textbook_table():
    pairs = {("present",) * 2: 20, ("present", "absent"): 5, ("absent", "present"): 10}
    pairs |= {("absent",) * 2: 15, ("unsure", "absent"): 9}
    [found] = agreement([{"a": a, "b": b} for a, b in Counter(pairs).elements()])
    assert (found["rows"], found["kappa"]) == (50, pytest.approx(0.4))


def test_a_learnt_row_is_left_out_but_not_its_sentence_in_another_note():
    task, spans = get_task("negation"), (Annotation(3, 7), Annotation(11, 16))
    notes = [Record("No gout or fever.", id, spans=spans) for id in ("007", "8", None)]
    stored = fingerprints(task.name, [("7", task.instances(notes[0])[0])])
    kept, count = Learnt.of([{LEARNT: [stored]}]).left_out(task, notes)
    assert count == 2 and [record.spans for record in kept] == [spans[1:], spans, spans[1:]]
