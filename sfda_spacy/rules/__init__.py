"""Rule engines and their data files."""
