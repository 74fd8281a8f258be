"""medspaCy with ConText and its sectionizer. Its own Python runs this, with a job as input."""

import json
import sys
import time

import medspacy
from loguru import logger
from medspacy.ner import TargetRule

FLAGS = {
    "negated": "is_negated",
    "uncertain": "is_uncertain",
    "hypothetical": "is_hypothetical",
    "historical": "is_historical",
    "other_person": "is_family",
}


def flags(nlp, row):
    """Mentions can overlap, so each is asked about in a document of its own."""
    for span in row["spans"]:
        doc = nlp.make_doc(row["text"])
        doc.ents = [doc.char_span(span["start"], span["end"], "X", alignment_mode="expand")]
        [ent] = nlp(doc).ents
        yield {flag: bool(getattr(ent._, name)) for flag, name in FLAGS.items()}


def main():
    job = json.load(sys.stdin)
    logger.disable("PyRuSH")  # It logs every token, which is not what is being timed.
    nlp = medspacy.load(medspacy_disable=[] if "terms" in job else ["medspacy_target_matcher"])
    nlp.add_pipe("medspacy_sectionizer")
    if "terms" in job:
        rules = [TargetRule(term, "TERM") for term in job["terms"]]
        nlp.get_pipe("medspacy_target_matcher").add(rules)
        start = time.process_time()
        mentions = sum(len(doc.ents) for doc in nlp.pipe(job["texts"]))
        json.dump({"seconds": time.process_time() - start, "mentions": mentions}, sys.stdout)
    else:
        json.dump([list(flags(nlp, row)) for row in job["rows"]], sys.stdout)


if __name__ == "__main__":
    main()
