"""`sfda_time` and `sfda_time_lexicon`."""

from __future__ import annotations

from sfda_spacy.tasks.kinds.tagging.component import Tagger


class Time(Tagger):
    """Finds SCATE time entities.

    Sets `doc.spans["sfda_times"]`, with one score a span in the group's `attrs["scores"]`:

        spacy.load("time-out/model")("Seen twice since May 2019.").spans["sfda_times"]
    """

    task_name = "time"
