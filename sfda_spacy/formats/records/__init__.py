"""JSONL and DocBin, which hold a whole record as it is."""
