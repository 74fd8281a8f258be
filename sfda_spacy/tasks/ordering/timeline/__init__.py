"""Notes as timelines."""
