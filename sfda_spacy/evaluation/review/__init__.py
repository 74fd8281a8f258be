"""The audit of what `find` found: its random sample, and the figures from it."""
