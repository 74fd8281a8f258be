"""Times in text: the lexicon that finds them, their values, and the dates of mentions."""
