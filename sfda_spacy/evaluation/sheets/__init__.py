"""The sheets that a person labels, written and read back."""
