"""Open a classifier of negation, assertion or inference as one with an output for every status."""

from __future__ import annotations

import re
from dataclasses import replace

from sfda_spacy.context.flags import STATUSES
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.task import ModelOptions
from sfda_spacy.models.checkpoint import Checkpoint, mention_markers, open_classifier
from sfda_spacy.models.entailment import entailment_columns
from sfda_spacy.models.transformer import Layout, Transformer
from sfda_spacy.tasks.kinds.attribute.task import negation_layout
from sfda_spacy.tasks.kinds.base import rebuild_outputs

# A status that the checkpoint never learnt starts this far below "present", in log odds.
UNLEARNT = 4.0

_NAMES = {
    "present": r"present|affirm(ed|ative)|asserted|positive|confirmed",
    "historical": r"historical|history|past",
    "possible": r"possible|probable|uncertain|speculat(ed|ive|ion)|suspected|hedged",
    "absent": r"absent|negated|negative|negation",
    "hypothetical": r"hypothetical|conditional|planned|future",
    "other_person": r"other ?person|family|(associated with )?someone else|not patient|relative",
}


def open_source(name: str, options: ModelOptions) -> Transformer:
    checkpoint = open_classifier(name, "sequence")
    columns = _named_columns(checkpoint)
    is_negation = len(checkpoint.labels) == 2 and (options.negated_label or not columns)
    if is_negation or entailment_columns(checkpoint.labels):
        layout = negation_layout(checkpoint, options)
        columns = dict(zip(("present", "absent"), layout.columns, strict=True))
    else:
        layout = _layout(checkpoint, options, columns)
    model = Transformer(checkpoint, layout)
    rows = [columns.get(status, columns["present"]) for status in STATUSES]
    shifts = [-UNLEARNT * (status not in columns) for status in STATUSES]
    rebuild_outputs(model.module, model.output_layer, STATUSES, rows, shifts)
    every = list(range(len(STATUSES)))
    return Transformer(checkpoint, replace(layout, labels=list(STATUSES), columns=every))


def _named_columns(checkpoint: Checkpoint) -> dict[str, int]:
    """The first output for each status. Empty if any label is unknown."""
    labels = [re.sub(r"[\W_]+", " ", label.lower()).strip() for label in checkpoint.labels]
    columns: dict[str, int] = {}
    for column, label in enumerate(labels):
        status = next((s for s, names in _NAMES.items() if re.fullmatch(names, label)), None)
        if status is None:
            return {}
        # i2b2 has both "conditional" and "hypothetical".
        if status not in columns or label == status:
            columns[status] = column
    return columns


def _layout(checkpoint: Checkpoint, options: ModelOptions, columns: dict[str, int]) -> Layout:
    if "present" not in columns:
        raise SfdaError(
            f"{checkpoint.name} has the labels {', '.join(checkpoint.labels)}. Name them in its "
            f"config.json after the statuses that they stand for: {', '.join(STATUSES)}."
        )
    longest = min(options.max_length or checkpoint.max_length, checkpoint.max_length)
    spaces = not checkpoint.legacy if options.marker_spaces is None else options.marker_spaces
    return Layout(
        "sequence",
        list(columns),
        [*columns.values()],
        longest,
        spaces,
        options.normalize,
        markers=mention_markers(checkpoint, options.markers),
    )
