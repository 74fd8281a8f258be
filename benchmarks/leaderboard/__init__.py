"""Every recipe on equal terms: one source model, one text, and held-out labels."""
