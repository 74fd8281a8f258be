"""What the report says of events."""

from sfda_spacy.reporting.subject import Subject


class EventsSubject(Subject):
    # Any ending holds words that some corpus marks as events.
    skipped_tests = ("sfda.LongTail.v1",)
    # Kinds of text differ severalfold in what counts as an event.
    max_drift = 6.0
    caveat = (
        "The checks show whether plain actions are found and whether answers are steady. They "
        "cannot tell whether the pipeline's idea of an event is yours: corpora differ on states, "
        "plans and things that did not happen."
    )
    legend = "The events that differ are in blue."
    shows_labels = False
