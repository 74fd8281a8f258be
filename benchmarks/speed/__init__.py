"""Speed beside a peer in one run, and what compression costs in F1."""
