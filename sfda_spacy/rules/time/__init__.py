"""The time lexicon."""
