"""The `sfda_nli` and `sfda_nli_reasoner` components."""

from sfda_spacy.tasks.kinds.text_pair.component import TextPairComponent


class NliComponent(TextPairComponent):
    """Labels the last line of a document as entailed by the lines before it, or not.

    >>> import spacy
    >>> nlp = spacy.blank("en")
    >>> _ = nlp.add_pipe("sfda_nli_reasoner")
    >>> doc = nlp("EF is 35%\\nejection fraction below 40%")
    >>> doc._.sfda_nli_label, doc._.sfda_nli_reason
    ('entailment', '35% is < 40%')
    """

    task_name = "nli"
