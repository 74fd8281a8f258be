"""`sfda annotate`."""
