"""Named entities: adapting a token classifier or a spaCy `ner`."""
